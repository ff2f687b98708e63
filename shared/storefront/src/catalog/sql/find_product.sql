  select product_id, id into the_product, the_variant from public.variants
  where lower(sku) = lower(input->>'product') order by sku = input->>'product' desc limit 1;
  if not found then
    select count(*), (array_agg(id))[1], string_agg(slug, ', ' order by slug) into touched, the_product, remark
    from public.products where lower(name) = lower(input->>'product');
    if touched <> 1 then
      select id into the_product from public.products
      where slug = input->>'product' or (touched = 0 and slug = input->>'product_slug');
    end if;
    if the_product is null and touched > 1 then
      raise sqlstate 'SW001' using message = format(
        '%s products are named "%s". Name one by its SKU or slug: %s.', touched, input->>'product', left(remark, 300));
    elsif the_product is null then
      -- Nearness is the number of three-letter pieces in common.
      select string_agg(format('"%s"', label), ', ') into remark from (
        select label from (
          select name as label from public.products union select sku from public.variants where sku is not null
        ) labels
        join (
          select substr(lower(input->>'product'), i, 3) as piece
          from generate_series(1, greatest(least(length(input->>'product'), 60) - 2, 1)) i
        ) pieces on strpos(lower(label), piece) > 0
        group by label order by count(*) desc, length(label), label limit 5
      ) nearest;
      raise sqlstate 'SW001' using message = format(
        'No product has the name or SKU "%s". %s', input->>'product',
        coalesce('The nearest are ' || remark || '.', 'List the products to see what there is.'));
    end if;
    remark := null;
  end if;

  if input->>'variant' is not null then
    select id into the_variant from public.variants
    where product_id = the_product and lower(input->>'variant') in (lower(name), lower(sku));
  elsif the_variant is null then
    select (array_agg(id))[1] into the_variant from public.variants where product_id = the_product having count(*) = 1;
  end if;
  if the_variant is null and (input->>'variant' is not null or (input->>'needs_variant')::boolean) then
    raise sqlstate 'SW001' using message = format('Say which variant of "%s" is meant. It has: %s.', input->>'product', (
      select left(string_agg(format('"%s"', name), ', ' order by position), 600)
      from public.variants where product_id = the_product));
  end if;
