do $action$
declare
  input jsonb := {input};
  the_product uuid;
  the_variant uuid;
  touched integer := 0;
  remark text;
begin
{statements}

  -- Only a trial collects these.
  perform set_config('shopwright.remarks', (
    nullif(current_setting('shopwright.remarks', true), '')::jsonb || jsonb_build_array(left(remark, 100))
  )::text, true);
exception
  when integrity_constraint_violation then
    raise sqlstate 'SW001' using message = 'The shop cannot take this: ' || sqlerrm;
end
$action$;
