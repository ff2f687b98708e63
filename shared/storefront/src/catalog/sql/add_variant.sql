{find_product}

  if exists (select 1 from public.variants where product_id = the_product and lower(name) = lower(input->'new'->>'name')) then
    raise sqlstate 'SW001' using message = format('"%s" already has that variant. Use update_variant.', input->>'product');
  end if;
  insert into public.variants (product_id, name, sku, price_minor, compare_at_minor, stock, weight_grams, position)
  select the_product, name, sku, price_minor, compare_at_minor, stock, coalesce(weight_grams, 0),
    (select coalesce(max(position), 0) + 1 from public.variants where product_id = the_product)
  from jsonb_populate_record(null::public.variants, input->'new');
  touched := 1;
  select 'another of its variants has no name yet' into remark from public.variants where product_id = the_product and name = '';
