-- Coupons, shipping and orders. Visitors can read shipping rates and nothing else here.

create table public.coupons (
  id uuid primary key default gen_random_uuid(),
  code text not null unique check (code = upper(code) and code <> ''),
  kind text not null check (kind in ('percent', 'fixed', 'free_shipping')),
  -- A whole percentage, or an amount in minor units.
  value bigint not null default 0 check (value >= 0 and (kind <> 'percent' or value <= 100)),
  min_subtotal_minor bigint not null default 0 check (min_subtotal_minor >= 0),
  max_uses integer check (max_uses > 0),
  expires_at timestamptz,
  active boolean not null default true,
  created_at timestamptz not null default now()
);

create table public.shipping_rates (
  id uuid primary key default gen_random_uuid(),
  name text not null,
  description text not null default '',
  -- ISO 3166 codes. Empty: anywhere.
  countries text[] not null default '{}',
  min_weight_grams integer not null default 0 check (min_weight_grams >= 0),
  max_weight_grams integer check (max_weight_grams >= min_weight_grams),
  price_minor bigint not null default 0 check (price_minor >= 0),
  free_over_minor bigint check (free_over_minor >= 0),
  is_pickup boolean not null default false,
  active boolean not null default true,
  position integer not null default 0
);

create table public.orders (
  -- Known only to the buyer and the admins: it opens the order's page.
  id uuid primary key default gen_random_uuid(),
  number integer not null unique,
  -- pending: holds its stock while the buyer pays. expired: that payment never came.
  status text not null check (status in ('pending', 'confirmed', 'shipped', 'cancelled', 'expired')),
  -- Placed in a preview, or paid with Stripe's test keys.
  is_test boolean not null default false,
  email text not null,
  name text not null,
  phone text not null default '',
  address text not null default '',
  postal_code text not null default '',
  city text not null default '',
  region text not null default '',
  country text not null default '',
  note text not null default '',
  shipping_name text not null default '',
  is_pickup boolean not null default false,
  tracking text not null default '',
  coupon_code text,
  currency text not null,
  subtotal_minor bigint not null,
  discount_minor bigint not null default 0,
  shipping_minor bigint not null default 0,
  tax_minor bigint not null default 0,
  tax_included boolean not null default false,
  -- [{ percent, netMinor, taxMinor }], one for each rate.
  tax_lines jsonb not null default '[]',
  rounding_minor bigint not null default 0,
  total_minor bigint not null check (total_minor >= 0),
  refunded_minor bigint not null default 0 check (refunded_minor between 0 and total_minor),
  payment_method text not null check (payment_method in ('card', 'on_delivery')),
  stripe_session_id text unique,
  stripe_payment_intent text unique,
  invoice_number integer,
  -- The seller's details on the day of the invoice.
  invoice_seller jsonb,
  created_at timestamptz not null default now(),
  expires_at timestamptz,
  paid_at timestamptz,
  shipped_at timestamptz,
  restocked_at timestamptz,
  invoiced_at timestamptz,
  withdrawn_at timestamptz,
  unique (is_test, invoice_number),
  constraint totals_add_up check (
    total_minor = subtotal_minor - discount_minor + shipping_minor + rounding_minor
      + case when tax_included then 0 else tax_minor end
  )
);
create index orders_by_date on public.orders (created_at desc);
create index orders_by_coupon on public.orders (coupon_code) where coupon_code is not null;
create index orders_to_expire on public.orders (expires_at) where status = 'pending';

-- Copies of what was sold, which outlive later changes to the catalog.
create table public.order_items (
  id uuid primary key default gen_random_uuid(),
  order_id uuid not null references public.orders (id) on delete cascade,
  product_id uuid references public.products (id) on delete set null,
  variant_id uuid references public.variants (id) on delete set null,
  name text not null,
  variant_name text not null default '',
  sku text,
  unit_price_minor bigint not null,
  quantity integer not null check (quantity > 0),
  position integer not null default 0
);
create index order_items_by_order on public.order_items (order_id);
create index order_items_by_product on public.order_items (product_id);
create index order_items_by_variant on public.order_items (variant_id);

alter table public.coupons enable row level security;
alter table public.shipping_rates enable row level security;
alter table public.orders enable row level security;
alter table public.order_items enable row level security;

create policy "Anyone reads active rates" on public.shipping_rates for select to anon, authenticated using (active);
create policy "Admins manage rates" on public.shipping_rates
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage coupons" on public.coupons for all to authenticated using ((select public.is_admin()));
create policy "Admins read orders" on public.orders for select to authenticated using ((select public.is_admin()));
create policy "Admins read order items" on public.order_items
  for select to authenticated using ((select public.is_admin()));

grant select on public.shipping_rates to anon;
grant select on public.orders, public.order_items to authenticated;
grant select, insert, update, delete on public.coupons, public.shipping_rates to authenticated, service_role;
grant select, insert, update, delete on public.orders, public.order_items to service_role;

-- Sales less refunds for each of the last `days` days, for the back office's chart.
create function public.daily_sales(days integer, time_zone text, with_tests boolean)
returns table (day date, orders integer, revenue_minor bigint)
language sql stable set search_path = '' as $$
  select d.day, count(o.id)::integer, coalesce(sum(o.total_minor - o.refunded_minor), 0)::bigint
  from (select (now() at time zone time_zone)::date - n as day from generate_series(0, days - 1) n) d
  left join public.orders o
    on o.created_at >= d.day::timestamp at time zone time_zone
    and o.created_at < (d.day + 1)::timestamp at time zone time_zone
    and o.status in ('confirmed', 'shipped')
    and (with_tests or not o.is_test)
  group by d.day
  order by d.day;
$$;
revoke execute on function public.daily_sales(integer, text, boolean) from public, anon;
grant execute on function public.daily_sales(integer, text, boolean) to authenticated, service_role;
