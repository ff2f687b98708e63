select
  pay_on_delivery,
  tax_mode <> 'unset' as has_tax_rule,
  legal_name,
  address,
  email,
  exists (select from public.shipping_rates where active) as has_shipping,
  exists (select from public.admins) as has_admin,
  exists (select from public.products where status = 'active' and not is_sample) as has_own_products,
  exists (select from public.services where active and not is_sample) as has_own_services
from public.settings
