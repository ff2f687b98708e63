-- The steps of an order that touch stock. Each takes the same lock first, so they run one at a time:
-- stock and coupons cannot be overdrawn, and order and invoice numbers have no gaps.

create function public.lock_orders() returns void
language sql set search_path = '' as $$
  select pg_advisory_xact_lock(hashtext('public.orders'));
$$;

-- Takes an order's items out of stock (-1), or puts them back (+1). A preview shares the live site's shelves,
-- so a test order moves nothing.
create function public.move_stock(target uuid, direction integer) returns void
language sql set search_path = '' as $$
  update public.variants v set stock = v.stock + direction * i.quantity
  from public.orders o, (
    select variant_id, sum(quantity)::integer as quantity from public.order_items
    where order_id = target group by variant_id
  ) i
  where o.id = target and not o.is_test and v.id = i.variant_id and v.stock is not null;
$$;

-- Puts an order's items back in stock, once, and ends the order if it has not shipped.
create function public.release_order(target uuid, only_if_pending boolean) returns boolean
language plpgsql set search_path = '' as $$
begin
  perform public.lock_orders();
  update public.orders set
    restocked_at = now(),
    status = case status when 'pending' then 'expired' when 'confirmed' then 'cancelled' else status end
  where id = target and restocked_at is null and (status = 'pending' or not only_if_pending);
  if not found then
    return false;
  end if;
  perform public.move_stock(target, 1);
  return true;
end;
$$;

-- An order that reached Stripe may have been paid, so it waits until Stripe has been asked, or for three days.
create function public.release_expired_orders() returns integer
language sql set search_path = '' as $$
  select count(public.release_order(id, true))::integer
  from public.orders where status = 'pending' and expires_at < now()
    and (stripe_session_id is null or expires_at < now() - interval '3 days');
$$;

-- Saves an order that the server has priced, and takes its stock. Answers 'placed', or why not:
-- 'out_of_stock', 'price_changed' or 'coupon_spent'. Sending the same id again changes nothing.
create function public.place_order(draft jsonb, items jsonb) returns text
language plpgsql set search_path = '' as $$
declare
  o public.orders := jsonb_populate_record(null::public.orders, draft);
begin
  perform public.lock_orders();
  if exists (select 1 from public.orders where id = o.id) then
    return 'placed';
  end if;
  perform public.release_expired_orders();

  if exists (
    select 1 from jsonb_populate_recordset(null::public.order_items, items) i
    left join public.variants v on v.id = i.variant_id
    where v.price_minor is distinct from i.unit_price_minor
  ) then
    return 'price_changed';
  end if;

  if (select max_uses from public.coupons where code = o.coupon_code) <= (
    select count(*) from public.orders
    where coupon_code = o.coupon_code and is_test = o.is_test and status not in ('cancelled', 'expired')
  ) then
    return 'coupon_spent';
  end if;

  insert into public.orders (
    id, number, status, is_test, email, name, phone, address, postal_code, city, region, country, note,
    shipping_name, is_pickup, coupon_code, currency, subtotal_minor, discount_minor, shipping_minor,
    tax_minor, tax_included, tax_lines, rounding_minor, total_minor, payment_method, expires_at, paid_at
  ) values (
    o.id, (select coalesce(max(number), 1000) + 1 from public.orders), o.status, o.is_test, o.email, o.name,
    o.phone, o.address, o.postal_code, o.city, o.region, o.country, o.note,
    o.shipping_name, o.is_pickup, o.coupon_code, o.currency, o.subtotal_minor, o.discount_minor, o.shipping_minor,
    o.tax_minor, o.tax_included, o.tax_lines, o.rounding_minor, o.total_minor, o.payment_method, o.expires_at, o.paid_at
  );
  insert into public.order_items (
    order_id, product_id, variant_id, name, variant_name, sku, unit_price_minor, quantity, position
  )
  select o.id, product_id, variant_id, name, variant_name, sku, unit_price_minor, quantity, position
  from jsonb_populate_recordset(null::public.order_items, items);

  begin
    perform public.move_stock(o.id, -1);
  exception when check_violation then
    raise exception using errcode = 'SW001';
  end;
  return 'placed';
exception when sqlstate 'SW001' then
  return 'out_of_stock';
end;
$$;

-- Records a card payment, once. A payment that comes after the stock was released takes it again.
-- If it has been sold meanwhile the order is cancelled, and the server refunds it.
create function public.record_payment(target uuid, payment_intent text) returns void
language plpgsql set search_path = '' as $$
declare
  next_status text;
begin
  perform public.lock_orders();
  select status into next_status from public.orders where id = target and paid_at is null;
  if not found then
    return;
  elsif next_status = 'pending' then
    next_status := 'confirmed';
  elsif next_status = 'expired' then
    begin
      perform public.move_stock(target, -1);
      next_status := 'confirmed';
    exception when check_violation then
      next_status := 'cancelled';
    end;
  end if;
  update public.orders set
    status = next_status, paid_at = now(), stripe_payment_intent = payment_intent, expires_at = null,
    restocked_at = case when next_status = 'cancelled' then restocked_at end
  where id = target;
end;
$$;

-- Gives an order the next invoice number, once. Test orders have a series of their own.
create function public.issue_invoice(target uuid, seller jsonb) returns void
language plpgsql set search_path = '' as $$
begin
  perform public.lock_orders();
  update public.orders o set
    invoice_number = (select coalesce(max(invoice_number), 0) + 1 from public.orders where is_test = o.is_test),
    invoice_seller = seller,
    invoiced_at = now()
  where id = target and invoice_number is null and status in ('confirmed', 'shipped');
end;
$$;

revoke execute on function
  public.lock_orders(), public.move_stock(uuid, integer), public.release_order(uuid, boolean),
  public.release_expired_orders(), public.place_order(jsonb, jsonb), public.record_payment(uuid, text),
  public.issue_invoice(uuid, jsonb)
  from public, anon, authenticated;
grant execute on function
  public.lock_orders(), public.move_stock(uuid, integer), public.release_order(uuid, boolean),
  public.release_expired_orders(), public.place_order(jsonb, jsonb), public.record_payment(uuid, text),
  public.issue_invoice(uuid, jsonb)
  to service_role;
