-- The blog, policy texts, and what visitors send.

create table public.posts (
  id uuid primary key default gen_random_uuid(),
  slug text not null unique,
  title text not null,
  excerpt text not null default '',
  -- Markdown.
  body text not null default '',
  image_url text,
  -- Null: a draft. In the future: scheduled.
  published_at timestamptz,
  created_at timestamptz not null default now()
);

-- The owner's own wording, in Markdown. A policy with no row shows the draft in lib/i18n.
create table public.policies (
  slug text primary key check (slug in ('terms', 'privacy', 'returns', 'legal')),
  body text not null
);

create table public.messages (
  id uuid primary key default gen_random_uuid(),
  name text not null,
  email text not null,
  body text not null,
  created_at timestamptz not null default now()
);

create table public.subscribers (
  email text primary key,
  created_at timestamptz not null default now()
);

alter table public.posts enable row level security;
alter table public.policies enable row level security;
alter table public.messages enable row level security;
alter table public.subscribers enable row level security;

create policy "Anyone reads published posts" on public.posts
  for select to anon, authenticated using (published_at <= now());
create policy "Anyone reads policies" on public.policies for select to anon, authenticated using (true);

create policy "Admins manage posts" on public.posts for all to authenticated using ((select public.is_admin()));
create policy "Admins manage policies" on public.policies
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage messages" on public.messages
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage subscribers" on public.subscribers
  for all to authenticated using ((select public.is_admin()));

grant select on public.posts, public.policies to anon;
grant select, insert, update, delete on public.posts, public.policies, public.messages, public.subscribers
  to authenticated, service_role;
