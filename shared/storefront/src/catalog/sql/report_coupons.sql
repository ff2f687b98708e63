    select coupon_code as label, count(*), sum(discount_minor)::bigint as amount_minor
    from sales where coupon_code is not null group by 1 order by 2 desc, 1 limit 20
