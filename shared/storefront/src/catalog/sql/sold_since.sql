(
      select coalesce(sum(item.quantity), 0) from public.order_items item
      join public.orders o on o.id = item.order_id
      where item.variant_id = v.id and not o.is_test and o.restocked_at is null
        and o.created_at >= (input->>'counted_at')::timestamptz
    )
