    select coalesce(p.name, item.name) as label, sum(item.quantity) as count,
      sum(item.quantity * item.unit_price_minor)::bigint as amount_minor
    from sales join public.order_items item on item.order_id = sales.id
    left join public.products p on p.id = item.product_id
    group by item.product_id, 1 order by 2 desc, 3 desc, 1 limit 10
