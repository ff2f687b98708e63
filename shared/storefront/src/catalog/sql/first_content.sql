
  delete from public.services sample using jsonb_populate_recordset(null::public.services, input->'services') given
  where sample.slug = given.slug and sample.is_sample and not given.is_sample;

  with added as (
    insert into public.services (slug, name, description, duration_minutes, price_minor, capacity, is_sample, position)
    select slug, name, description, duration_minutes, price_minor, capacity, is_sample, ordinality
    from jsonb_populate_recordset(null::public.services, input->'services') with ordinality
    where not (is_sample and exists (select 1 from public.services where not is_sample))
    on conflict (slug) do nothing
    returning id, slug
  )
  insert into public.opening_hours (service_id, weekday, opens, closes)
  select added.id, weekday, opens, closes
  from added
  join jsonb_array_elements(input->'services') service on service->>'slug' = added.slug
  cross join jsonb_populate_recordset(null::public.opening_hours, service->'hours');

  insert into public.posts (slug, title, excerpt, body, published_at)
  select slug, title, excerpt, body, now() - ordinality * interval '1 second'
  from jsonb_populate_recordset(null::public.posts, input->'posts') with ordinality
  on conflict (slug) do nothing;
