-- Email waiting to be sent. Triggers queue it in the transaction of the event, so none is lost or queued twice.

create table public.outbox (
  id uuid primary key default gen_random_uuid(),
  -- Names a template in lib/mail/templates.ts.
  kind text not null,
  -- The order, booking or message that it is about.
  subject_id uuid not null,
  -- About a real order or booking. A preview leaves it to the live site, whose address its links need.
  is_live boolean not null default false,
  attempts integer not null default 0,
  next_attempt_at timestamptz not null default now(),
  last_error text,
  sent_at timestamptz,
  created_at timestamptz not null default now()
);
create index outbox_waiting on public.outbox (next_attempt_at) where sent_at is null;

alter table public.outbox enable row level security;
create policy "Admins read the outbox" on public.outbox for select to authenticated using ((select public.is_admin()));
grant select on public.outbox to authenticated;
grant select, insert, update, delete on public.outbox to service_role;

-- Queues one email for each of the trigger's arguments.
create function public.queue_mail() returns trigger
language plpgsql set search_path = '' as $$
begin
  insert into public.outbox (kind, subject_id, is_live)
  select unnest(tg_argv), new.id, to_jsonb(new) @> '{"is_test": false}';
  return null;
end;
$$;

-- Inserts are mailed only while new, so that restoring a backup writes to nobody.
create trigger mail_when_placed after insert on public.orders for each row
  when (new.status = 'confirmed' and new.created_at = now())
  execute function public.queue_mail('order_confirmed', 'owner_order');
create trigger mail_when_paid after update on public.orders for each row
  when (new.status = 'confirmed' and old.status in ('pending', 'expired'))
  execute function public.queue_mail('order_confirmed', 'owner_order');
create trigger mail_when_shipped after update on public.orders for each row
  when (new.status = 'shipped' and old.status <> 'shipped')
  execute function public.queue_mail('order_shipped');
create trigger mail_when_cancelled after update on public.orders for each row
  when (new.status = 'cancelled' and old.status <> 'cancelled')
  execute function public.queue_mail('order_cancelled');
create trigger mail_when_refunded after update on public.orders for each row
  when (new.refunded_minor > old.refunded_minor)
  execute function public.queue_mail('order_refunded');
create trigger mail_when_withdrawn after update on public.orders for each row
  when (new.withdrawn_at is not null and old.withdrawn_at is null)
  execute function public.queue_mail('order_withdrawn', 'owner_withdrawal');
create trigger mail_when_booked after insert on public.bookings for each row
  when (new.created_at = now())
  execute function public.queue_mail('booking_confirmed', 'owner_booking');
create trigger mail_when_cancelled after update on public.bookings for each row
  when (new.status = 'cancelled' and old.status <> 'cancelled')
  execute function public.queue_mail('booking_cancelled', 'owner_booking_cancelled');
create trigger mail_when_written after insert on public.messages for each row
  when (new.created_at = now())
  execute function public.queue_mail('owner_message');

-- Hands out the mail that is due, and books its next attempt in case this one fails or is cut short.
-- The wait doubles from 2 minutes to about 4 hours. After 7 days a mail is given up.
create function public.claim_mail(with_live boolean) returns setof public.outbox
language sql set search_path = '' as $$
  update public.outbox set
    attempts = attempts + 1,
    next_attempt_at = now() + interval '2 minutes' * power(2, least(attempts, 7))
  where id in (
    select id from public.outbox
    where sent_at is null and next_attempt_at <= now() and created_at > now() - interval '7 days'
      and (with_live or not is_live)
    order by created_at limit 20 for update skip locked
  )
  returning *;
$$;
revoke execute on function public.claim_mail(boolean) from public, anon, authenticated;
grant execute on function public.claim_mail(boolean) to service_role;
