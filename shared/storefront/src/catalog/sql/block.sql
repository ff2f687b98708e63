do $action$
declare
  input constant jsonb := {input};
  the_product uuid;
  the_variant uuid;
  touched integer := 0;
  remark text;
begin
{statements}

  perform set_config('shopwright.effects', (
    coalesce(nullif(current_setting('shopwright.effects', true), ''), '[]')::jsonb
    || jsonb_build_object('rows', touched, 'remark', left(remark, 100))
  )::text, true);
exception
  when integrity_constraint_violation then
    raise sqlstate 'SW001' using message = 'The shop cannot take this: ' || sqlerrm;
end
$action$;
