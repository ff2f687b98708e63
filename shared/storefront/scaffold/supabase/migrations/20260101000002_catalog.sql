-- Products. Every amount is an integer of the currency's minor unit: 1999 is 19.99 euros, or 1,999 yen.

create table public.categories (
  id uuid primary key default gen_random_uuid(),
  slug text not null unique,
  name text not null,
  description text not null default '',
  position integer not null default 0
);

create table public.products (
  id uuid primary key default gen_random_uuid(),
  slug text not null unique,
  name text not null,
  -- Markdown.
  description text not null default '',
  category_id uuid references public.categories (id) on delete set null,
  status text not null default 'active' check (status in ('draft', 'active', 'archived')),
  featured boolean not null default false,
  -- Shown in previews, never on the live site.
  is_sample boolean not null default false,
  -- Null: the rate in the settings.
  tax_percent numeric(6, 3) check (tax_percent between 0 and 100),
  -- Kept by a trigger.
  search_text text not null default '',
  created_at timestamptz not null default now()
);
create index products_by_category on public.products (category_id);
create index products_in_catalog_order on public.products (featured desc, created_at desc, slug);

-- What is sold. Every product has at least one; a sole variant needs no name.
create table public.variants (
  id uuid primary key default gen_random_uuid(),
  product_id uuid not null references public.products (id) on delete cascade,
  name text not null default '',
  sku text unique,
  price_minor bigint not null check (price_minor >= 0),
  compare_at_minor bigint check (compare_at_minor >= 0),
  -- Null: not counted.
  stock integer check (stock >= 0),
  weight_grams integer not null default 0 check (weight_grams >= 0),
  position integer not null default 0
);
create index variants_by_product on public.variants (product_id);

create table public.product_images (
  id uuid primary key default gen_random_uuid(),
  product_id uuid not null references public.products (id) on delete cascade,
  url text not null,
  alt text not null default '',
  position integer not null default 0,
  unique (product_id, url)
);

-- Drops accents and Arabic vowel marks, as `searchTerms` does to a query in lib/text.ts.
create function public.set_search_text() returns trigger
language plpgsql set search_path = '' as $$
begin
  new.search_text := lower(regexp_replace(
    normalize(new.name || ' ' || left(new.description, 500), nfkd), '[\u0300-\u036f\u064b-\u065f]', '', 'g'
  ));
  return new;
end;
$$;
create trigger set_search_text before insert or update of name, description on public.products
  for each row execute function public.set_search_text();

-- One row for each product, with what a list shows.
create view public.product_summaries with (security_invoker = true) as
select
  p.id, p.slug, p.name, p.category_id, p.status, p.featured, p.is_sample, p.search_text, p.created_at,
  (select min(v.price_minor) from public.variants v where v.product_id = p.id) as price_minor,
  (select max(v.price_minor) from public.variants v where v.product_id = p.id) as max_price_minor,
  (select v.compare_at_minor from public.variants v where v.product_id = p.id
    order by v.price_minor, v.position limit 1) as compare_at_minor,
  (select case when count(*) = count(v.stock) then coalesce(sum(v.stock), 0) end
    from public.variants v where v.product_id = p.id) as stock,
  (select i.url from public.product_images i where i.product_id = p.id order by i.position limit 1) as image_url
from public.products p;

alter table public.categories enable row level security;
alter table public.products enable row level security;
alter table public.variants enable row level security;
alter table public.product_images enable row level security;

create policy "Anyone reads categories" on public.categories for select to anon, authenticated using (true);
create policy "Anyone reads active products" on public.products
  for select to anon, authenticated using (status = 'active');
create policy "Variants follow their product" on public.variants for select to anon, authenticated
  using (exists (select 1 from public.products p where p.id = product_id));
create policy "Images follow their product" on public.product_images for select to anon, authenticated
  using (exists (select 1 from public.products p where p.id = product_id));

create policy "Admins manage categories" on public.categories
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage products" on public.products
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage variants" on public.variants
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage images" on public.product_images
  for all to authenticated using ((select public.is_admin()));

grant select on public.categories, public.products, public.variants, public.product_images to anon;
grant select on public.product_summaries to anon, authenticated, service_role;
grant select, insert, update, delete on public.categories, public.products, public.variants, public.product_images
  to authenticated, service_role;

-- Anyone may load an image by its address. Only the server writes here, so the bucket has no policy.
insert into storage.buckets (id, name, public) values ('images', 'images', true) on conflict (id) do nothing;
