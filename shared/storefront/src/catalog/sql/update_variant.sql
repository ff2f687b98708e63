{find_product}

  if input->>'stock' is not null or input->>'add_stock' is not null then
    perform public.lock_orders();
  end if;
  if input->>'add_stock' is not null and (select stock is null from public.variants where id = the_variant) then
    raise sqlstate 'SW001' using message = format('The stock of "%s" is not counted yet. Give `stock` instead.', input->>'product');
  end if;

  -- A new count was true when it was given, so what has been sold since comes off it.
  with changed as (
    update public.variants v set
      name = coalesce(input->>'name', v.name),
      sku = coalesce(input->>'sku', v.sku),
      price_minor = coalesce((input->>'price_minor')::bigint, v.price_minor),
      compare_at_minor = nullif(coalesce((input->>'compare_at_minor')::bigint, v.compare_at_minor), 0),
      weight_grams = coalesce((input->>'weight_grams')::integer, v.weight_grams),
      stock = case
        when input->>'stock' is not null then greatest(0, (input->>'stock')::integer - {sold_since})
        when input->>'add_stock' is not null then greatest(0, v.stock + (input->>'add_stock')::integer)
        else v.stock
      end
    where v.product_id = the_product and v.id = coalesce(the_variant, v.id)
    returning v.stock
  )
  select case
    when count(*) > 1 then format('all %s variants', count(*))
    when input->>'add_stock' is not null then format('%s in stock', min(stock))
  end into remark from changed;
