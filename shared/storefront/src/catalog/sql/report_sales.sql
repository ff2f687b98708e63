    select greatest(start::date, a.first_day)::text as label,
      coalesce(sold.count, 0) as count, coalesce(sold.amount_minor, 0) as amount_minor
    from asked a
    cross join generate_series(
      date_trunc(a.grain, coalesce(a.first_day::timestamp, (select min(local_time) from sales))),
      a.last_day::timestamp, ('1 ' || a.grain)::interval
    ) start
    left join (
      select date_trunc(grain, local_time) as start, count(*), sum(net_minor)::bigint as amount_minor
      from sales, asked group by 1
    ) sold using (start)
    order by start
