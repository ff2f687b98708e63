  if input->>'service' is not null and not exists (
    select 1 from public.services where lower(name) = lower(input->>'service')
  ) then
    raise sqlstate 'SW001' using message = format('There is no service "%s". There are: %s.', input->>'service', {names});
  end if;

  with service as (select (select id from public.services where lower(name) = lower(input->>'service') limit 1) as id),
    replaced as (delete from public.opening_hours h using service where h.service_id is not distinct from service.id)
  insert into public.opening_hours (service_id, weekday, opens, closes)
  select service.id, weekday, opens, closes
  from service, jsonb_populate_recordset(null::public.opening_hours, input->'hours');

  select 'not for services with hours of their own: ' || string_agg(name, ', ') into remark from public.services s
  where input->>'service' is null and exists (select 1 from public.opening_hours where service_id = s.id);
