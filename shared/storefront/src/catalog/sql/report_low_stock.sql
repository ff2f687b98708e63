    select concat_ws(', ', p.name, nullif(v.name, '')) as label, v.stock as count
    from public.variants v join public.products p on p.id = v.product_id
    where v.stock <= 5 and p.status = 'active' and not p.is_sample order by 2, 1 limit 50
