  with products as (delete from public.products where is_sample returning 1),
    services as (delete from public.services where is_sample returning 1)
  select (select count(*) from products) + (select count(*) from services) into touched;
  if touched = 0 then
    raise sqlstate 'SW001' using message = 'The shop has no samples.';
  end if;
