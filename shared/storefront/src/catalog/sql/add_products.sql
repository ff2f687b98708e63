  create temp table incoming as
  select gen_random_uuid() as id, true as is_new, ordinality as number, p.*
  from jsonb_array_elements(input->'products') with ordinality,
    jsonb_to_record(value) as p(
      slug text, name text, description text, category text, category_slug text, status text,
      featured boolean, is_sample boolean, images jsonb, variants jsonb
    );
  create temp table incoming_variants as
  select null::uuid as id, i.number, ordinality as position, v.*
  from incoming i, jsonb_array_elements(i.variants) with ordinality,
    jsonb_to_record(value) as v(
      name text, sku text, price_minor bigint, compare_at_minor bigint, stock integer, weight_grams integer
    );
  analyze incoming, incoming_variants;

  -- A real product takes the place of a sample of itself, and samples never join real products.
  delete from public.products p using incoming i where p.slug = i.slug and p.is_sample and not i.is_sample;
  delete from incoming where is_sample and exists (select 1 from public.products where not is_sample);

  update incoming i set id = p.id, is_new = false from public.products p where p.slug = i.slug;
  update incoming i set id = v.product_id, is_new = false
  from incoming_variants iv join public.variants v using (sku) where iv.number = i.number;
  select count(*) filter (where is_new), min(name) filter (where not is_new) into touched, remark from incoming;
  if input->>'existing' = 'refuse' and remark is not null then
    raise sqlstate 'SW001' using message = format(
      'The shop already has a product with the name or a SKU of "%s". Update that one, or name this one otherwise.', remark);
  end if;
  select format('%s new, %s already there', touched, count(*) - touched) into remark from incoming;
  delete from incoming where not is_new and input->>'existing' = 'keep';

  update incoming i set category_slug = c.slug from public.categories c where lower(c.name) = lower(i.category);
  insert into public.categories (slug, name, position)
  select category_slug, min(category),
    row_number() over (order by min(number)) + (select coalesce(max(position), 0) from public.categories)
  from incoming where category is not null and (is_new or input->>'existing' = 'update') group by category_slug
  on conflict (slug) do nothing;

  -- The catalog lists the newest first, so earlier rows are made a little newer.
  insert into public.products (id, slug, name, description, category_id, status, featured, is_sample, created_at)
  select i.id, i.slug, i.name, coalesce(i.description, ''), c.id, i.status, coalesce(i.featured, false), i.is_sample,
    now() - i.number * interval '1 millisecond'
  from incoming i left join public.categories c on c.slug = i.category_slug where i.is_new;

  update incoming_variants iv set id = v.id from incoming i, public.variants v
  where i.number = iv.number and not i.is_new and v.product_id = i.id and lower(v.name) = lower(iv.name);
  update incoming_variants iv set id = v.id from public.variants v where v.sku = iv.sku;
  insert into public.variants (product_id, name, sku, price_minor, compare_at_minor, stock, weight_grams, position)
  select i.id, iv.name, iv.sku, iv.price_minor, iv.compare_at_minor, iv.stock, coalesce(iv.weight_grams, 0), iv.position
  from incoming_variants iv join incoming i using (number) where iv.id is null;

  insert into public.product_images (product_id, url, alt, position)
  select i.id, url, i.name, ordinality
  from incoming i, jsonb_array_elements_text(i.images) with ordinality as image(url), lateral (select {copy_stem}) c(stem)
  where i.is_new or not exists (select from public.product_images x where x.product_id = i.id and strpos(x.url, stem) > 0)
  on conflict (product_id, url) do nothing;

  if input->>'existing' = 'update' then
    perform public.lock_orders();
    update public.products p set (name, description, category_id) = (i.name, wanted.description, wanted.category_id)
    from incoming i
    join public.products old using (id)
    left join public.categories c on c.slug = i.category_slug,
      lateral (select coalesce(i.description, old.description), coalesce(c.id, old.category_id)) wanted(description, category_id)
    where i.id = p.id and (p.name, p.description, p.category_id) is distinct from (i.name, wanted.description, wanted.category_id);

    update public.variants target
    set (price_minor, compare_at_minor, weight_grams, stock) = (iv.price_minor, iv.compare_at_minor, wanted.weight, wanted.stock)
    from incoming_variants iv join public.variants v using (id), lateral (
      select coalesce(iv.weight_grams, v.weight_grams),
        case when iv.stock is null then v.stock else greatest(0, iv.stock - {sold_since}) end
    ) wanted(weight, stock)
    where target.id = v.id and (v.price_minor, v.compare_at_minor, v.weight_grams, v.stock)
      is distinct from (iv.price_minor, iv.compare_at_minor, wanted.weight, wanted.stock);
  end if;
  drop table incoming, incoming_variants;
