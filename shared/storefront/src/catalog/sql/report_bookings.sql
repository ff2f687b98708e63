    select b.service_name as label, count(*) from public.bookings b, asked a
    where b.status = 'confirmed' and b.starts_at >= a.starts and b.starts_at < a.ends and (a.with_tests or not b.is_test)
    group by 1 order by 2 desc, 1
