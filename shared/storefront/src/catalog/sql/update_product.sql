{find_product}

  insert into public.categories (slug, name, position)
  select input->>'category_slug', input->>'category', (select coalesce(max(position), 0) + 1 from public.categories)
  where input->>'category' <> '' and not exists (select 1 from public.categories where lower(name) = lower(input->>'category'))
  on conflict (slug) do nothing;

  update public.products set
    name = coalesce(input->>'name', name),
    description = coalesce(input->>'description', description),
    category_id = case when input->>'category' is null then category_id else (
      select c.id from public.categories c where lower(c.name) = lower(input->>'category') or c.slug = input->>'category_slug'
      order by lower(c.name) = lower(input->>'category') desc limit 1
    ) end,
    status = coalesce(input->>'status', status),
    featured = coalesce((input->>'featured')::boolean, featured),
    is_sample = coalesce((input->>'is_sample')::boolean, is_sample),
    tax_percent = coalesce((input->>'tax_percent')::numeric, tax_percent)
  where id = the_product
  returning case when is_sample then 'a sample: not sold on the live site' end into remark;

  -- New images go first, since the first one is the product's picture in lists.
  insert into public.product_images (product_id, url, alt, position)
  select p.id, url, p.name, ordinality - jsonb_array_length(input->'add_images') - 1
    + (select coalesce(min(position), 0) from public.product_images where product_id = p.id)
  from public.products p, jsonb_array_elements_text(input->'add_images') with ordinality as image(url)
  where p.id = the_product
  on conflict (product_id, url) do update set position = excluded.position;
