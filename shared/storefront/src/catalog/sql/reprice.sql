  update public.variants v set price_minor = round(v.price_minor * (100 + (input->>'percent')::numeric) / 100)
  from public.products p left join public.categories c on c.id = p.category_id
  where p.id = v.product_id
    and (input->>'category' is null or lower(c.name) = lower(input->>'category') or c.slug = input->>'category_slug');
  get diagnostics touched = row_count;
  if touched = 0 then
    raise sqlstate 'SW001' using message = 'No product matches. The categories are: '
      || coalesce((select left(string_agg(name, ', ' order by position), 600) from public.categories), 'none') || '.';
  end if;
  remark := format('%s in all', touched);
