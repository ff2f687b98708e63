{find_product}

  select min(v.name) into remark
  from public.variants v, jsonb_array_elements(input->'variants') added
  where v.product_id = the_product and lower(v.name) = lower(added->>'name');
  if remark is not null then
    raise sqlstate 'SW001' using message = format('"%s" already has "%s". Use update_variant.', input->>'product', remark);
  end if;

  insert into public.variants (product_id, name, sku, price_minor, compare_at_minor, stock, weight_grams, position)
  select the_product, name, sku, price_minor, compare_at_minor, stock, coalesce(weight_grams, 0),
    ordinality + (select coalesce(max(position), 0) from public.variants where product_id = the_product)
  from jsonb_populate_recordset(null::public.variants, input->'variants') with ordinality;
  select 'its first variant has no name yet' into remark from public.variants where product_id = the_product and name = '';
