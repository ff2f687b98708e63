    select status as label, count(*), sum(net_minor)::bigint as amount_minor
    from placed where in_currency and status <> 'expired' group by status order by 2 desc, 1
