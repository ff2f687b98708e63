with asked as (
  select *,
    coalesce(first_day::timestamp at time zone zone, '-infinity') as starts,
    (last_day + 1)::timestamp at time zone zone as ends,
    -- Test orders count only while there is no real one, so that a preview has something to show.
    case
      when of_bookings then not exists (select 1 from public.bookings where not is_test)
      else not exists (select 1 from public.orders where not is_test)
    end as with_tests
  from jsonb_to_record({input})
    as input(first_day date, last_day date, grain text, zone text, currency text, of_bookings boolean)
),
placed as (
  select o.id, o.status, o.coupon_code, o.discount_minor, o.total_minor - o.refunded_minor as net_minor,
    (o.created_at at time zone a.zone) as local_time, upper(o.currency) = a.currency as in_currency
  from public.orders o, asked a
  where o.created_at >= a.starts and o.created_at < a.ends and (a.with_tests or not o.is_test)
),
sales as (select * from placed where status in ('confirmed', 'shipped') and in_currency)
select
  (select coalesce(json_agg(line), '[]') from (
{rows}
  ) line) as rows,
  (select count(*) from sales) as orders,
  (select coalesce(sum(net_minor), 0)::bigint from sales) as revenue_minor,
  (select with_tests from asked) as is_test,
  (select count(*) from placed where status in ('confirmed', 'shipped') and not in_currency) as in_other_currencies
