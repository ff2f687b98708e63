-- Services booked by time slot, on one calendar: while one slot has a booking, no overlapping slot is offered.

create table public.services (
  id uuid primary key default gen_random_uuid(),
  slug text not null unique,
  name text not null,
  description text not null default '',
  duration_minutes integer not null default 60 check (duration_minutes between 5 and 1440),
  price_minor bigint not null default 0 check (price_minor >= 0),
  -- Places in each slot: 1 for an appointment, more for a class.
  capacity integer not null default 1 check (capacity > 0),
  active boolean not null default true,
  is_sample boolean not null default false,
  position integer not null default 0
);

-- Slots start at `opens`, in the site's time zone, and follow each other until `closes`.
create table public.opening_hours (
  id uuid primary key default gen_random_uuid(),
  -- Null: every service that has no hours of its own.
  service_id uuid references public.services (id) on delete cascade,
  -- 1 is Monday, 7 is Sunday.
  weekday integer not null check (weekday between 1 and 7),
  opens time not null,
  closes time not null check (closes > opens)
);

create table public.closures (
  id uuid primary key default gen_random_uuid(),
  first_day date not null,
  last_day date not null check (last_day >= first_day)
);

create table public.bookings (
  -- Known only to the visitor and the admins: it opens the booking's page.
  id uuid primary key default gen_random_uuid(),
  service_id uuid references public.services (id) on delete set null,
  service_name text not null,
  starts_at timestamptz not null,
  ends_at timestamptz not null,
  status text not null default 'confirmed' check (status in ('confirmed', 'cancelled')),
  is_test boolean not null default false,
  name text not null,
  email text not null,
  phone text not null default '',
  note text not null default '',
  created_at timestamptz not null default now()
);
create index bookings_by_end on public.bookings (ends_at);

alter table public.services enable row level security;
alter table public.opening_hours enable row level security;
alter table public.closures enable row level security;
alter table public.bookings enable row level security;

create policy "Anyone reads active services" on public.services for select to anon, authenticated using (active);
create policy "Anyone reads the hours" on public.opening_hours for select to anon, authenticated using (true);
create policy "Admins manage services" on public.services
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage the hours" on public.opening_hours
  for all to authenticated using ((select public.is_admin()));
create policy "Admins manage closures" on public.closures
  for all to authenticated using ((select public.is_admin()));
create policy "Admins read bookings" on public.bookings for select to authenticated using ((select public.is_admin()));

grant select on public.services, public.opening_hours to anon;
grant select on public.bookings to authenticated;
grant select, insert, update, delete on public.services, public.opening_hours, public.closures
  to authenticated, service_role;
grant select, insert, update, delete on public.bookings to service_role;

-- The slots of the next four weeks that still have a place. Test bookings never fill a live slot.
create function public.free_slots(service uuid, time_zone text, with_tests boolean)
returns table (starts_at timestamptz, places integer)
language sql stable set search_path = '' as $$
  with slots as (
    select distinct
      local_start at time zone time_zone as starts_at,
      (local_start at time zone time_zone) + make_interval(mins => s.duration_minutes) as ends_at,
      s.capacity
    from public.services s
    cross join (select (now() at time zone time_zone)::date + n as day from generate_series(0, 27) n) d
    join public.opening_hours h on h.weekday = extract(isodow from d.day) and (
      h.service_id = s.id
      or (h.service_id is null and not exists (select 1 from public.opening_hours where service_id = s.id))
    )
    cross join generate_series(
      d.day + h.opens, d.day + h.closes - make_interval(mins => s.duration_minutes),
      make_interval(mins => s.duration_minutes)
    ) local_start
    where s.id = service and s.active
      and not exists (select 1 from public.closures c where d.day between c.first_day and c.last_day)
  )
  select slot.starts_at, (slot.capacity - count(b.id))::integer
  from slots slot
  left join public.bookings b
    on b.status = 'confirmed' and (with_tests or not b.is_test)
    and b.ends_at > now() and b.ends_at > slot.starts_at and b.starts_at < slot.ends_at
  where slot.starts_at > now()
  group by slot.starts_at, slot.capacity
  having count(b.id) < slot.capacity
    and count(b.id) = count(b.id) filter (where b.service_id = service and b.starts_at = slot.starts_at)
  order by slot.starts_at;
$$;

-- Books a slot if it is still free. Bookings are made one at a time, so two visitors cannot share a place.
create function public.book_slot(draft jsonb, time_zone text) returns boolean
language plpgsql set search_path = '' as $$
declare
  b public.bookings := jsonb_populate_record(null::public.bookings, draft);
begin
  perform pg_advisory_xact_lock(hashtext('public.bookings'));
  insert into public.bookings (id, service_id, service_name, starts_at, ends_at, is_test, name, email, phone, note)
  select b.id, s.id, s.name, b.starts_at, b.starts_at + make_interval(mins => s.duration_minutes),
    b.is_test, b.name, b.email, b.phone, b.note
  from public.services s
  where s.id = b.service_id and (b.is_test or not s.is_sample)
    and b.starts_at in (select starts_at from public.free_slots(s.id, time_zone, b.is_test));
  return found;
end;
$$;

revoke execute on function public.free_slots(uuid, text, boolean), public.book_slot(jsonb, text)
  from public, anon, authenticated;
grant execute on function public.free_slots(uuid, text, boolean), public.book_slot(jsonb, text) to service_role;
