-- Who may use the back office, the shop's settings, and limits on what visitors may do.
--
-- In every migration: functions run with their caller's rights, and those that change anything are
-- granted only to service_role, which is the site's server.

create table public.admins (
  user_id uuid primary key references auth.users (id) on delete cascade,
  email text not null,
  created_at timestamptz not null default now()
);
alter table public.admins enable row level security;
create policy "Admins see their own row" on public.admins
  for select to authenticated using (user_id = (select auth.uid()));
grant select on public.admins to authenticated;

create function public.is_admin() returns boolean
language sql stable set search_path = '' as $$
  select exists (select 1 from public.admins where user_id = auth.uid());
$$;

create table public.admin_links (
  token_hash text primary key,
  expires_at timestamptz not null
);
alter table public.admin_links enable row level security;

-- A path that makes one admin, or resets an admin's password, within the hour. It needs no email.
create function public.create_admin_link() returns text
language plpgsql set search_path = '' as $$
declare
  token text := replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');
begin
  insert into public.admin_links (token_hash, expires_at)
  values (encode(sha256(convert_to(token, 'utf8')), 'hex'), now() + interval '1 hour');
  return '/admin?token=' || token;
end;
$$;

-- One row. Business details left empty fall back on those in lib/site.ts.
create table public.settings (
  id boolean primary key default true check (id),
  tax_mode text not null default 'unset' check (tax_mode in ('unset', 'included', 'added', 'exempt')),
  tax_percent numeric(6, 3) not null default 0 check (tax_percent between 0 and 100),
  tax_note text not null default '',
  pay_on_delivery boolean not null default false,
  invoice_prefix text not null default '',
  legal_name text not null default '',
  address text not null default '',
  email text not null default '',
  phone text not null default '',
  registration text not null default '',
  vat_id text not null default ''
);
insert into public.settings (id) values (true);
alter table public.settings enable row level security;
create policy "Anyone reads the settings" on public.settings for select to anon, authenticated using (true);
create policy "Admins change the settings" on public.settings
  for update to authenticated using ((select public.is_admin()));
grant select on public.settings to anon;
grant select, update on public.settings to authenticated;

create table public.rate_limits (
  key text primary key,
  used integer not null,
  resets_at timestamptz not null
);
alter table public.rate_limits enable row level security;

-- Counts one use of `limit_key`, and says whether it was within this hour's allowance.
create function public.take_allowance(limit_key text, per_hour integer) returns boolean
language sql set search_path = '' as $$
  insert into public.rate_limits as current (key, used, resets_at)
  values (limit_key, 1, now() + interval '1 hour')
  on conflict (key) do update set
    used = case when current.resets_at < now() then 1 else current.used + 1 end,
    resets_at = case when current.resets_at < now() then excluded.resets_at else current.resets_at end
  returning used <= per_hour;
$$;

grant select, insert, update, delete on public.admins, public.admin_links, public.settings, public.rate_limits
  to service_role;
revoke execute on function public.is_admin(), public.create_admin_link(), public.take_allowance(text, integer)
  from public, anon, authenticated;
grant execute on function public.is_admin() to authenticated, service_role;
grant execute on function public.create_admin_link(), public.take_allowance(text, integer) to service_role;
