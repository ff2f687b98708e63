-- Rows for a throwaway database, so that every page has something to show. Products and services
-- are marked as samples, which a live site never offers.

insert into public.categories (slug, name) values ('samples', 'Samples') on conflict (slug) do nothing;

with added as (
  insert into public.products (slug, name, description, category_id, is_sample)
  select slug, name, 'A sample product. Replace it with your own in the back office.',
    (select id from public.categories where slug = 'samples'), true
  from (values ('sample-mug', 'Sample mug'), ('sample-vase', 'Sample vase'), ('sample-shirt', 'Sample shirt'))
    as sample (slug, name)
  on conflict (slug) do nothing
  returning id, slug
)
insert into public.variants (product_id, name, sku, price_minor, stock, weight_grams, position)
select added.id, v.name, v.sku, v.price_minor, v.stock, v.weight_grams, v.position
from added
join (values
  ('sample-mug', '', 'SAMPLE-MUG', 1900, 12, 400, 0),
  ('sample-vase', '', 'SAMPLE-VASE', 4800, 3, 900, 0),
  ('sample-shirt', 'S', 'SAMPLE-SHIRT-S', 2900, 5, 200, 0),
  ('sample-shirt', 'M', 'SAMPLE-SHIRT-M', 2900, 8, 200, 1)
) as v (slug, name, sku, price_minor, stock, weight_grams, position) using (slug);

with added as (
  insert into public.services (slug, name, description, price_minor, is_sample)
  values ('sample-session', 'Sample session', 'A sample service. Replace it with your own.', 5000, true)
  on conflict (slug) do nothing
  returning id
)
insert into public.opening_hours (service_id, weekday, opens, closes)
select id, weekday, time '09:00', time '17:00' from added, generate_series(1, 5) weekday;
