  insert into public.product_images (product_id, url, alt, position)
  select p.id, value->>'url', p.name,
    ordinality + (select coalesce(max(position), 0) from public.product_images where product_id = p.id)
  from jsonb_array_elements(input) with ordinality join public.products p on p.slug = value->>'product'
  on conflict (product_id, url) do nothing;
  get diagnostics touched = row_count;
  remark := nullif(jsonb_array_length(input) - touched, 0) || ' already there';
