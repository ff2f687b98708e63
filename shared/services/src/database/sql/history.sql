-- The applied migrations. The tables may not exist yet, and a query that named them would then not parse.
create or replace function pg_temp.shopwright_history(known text[]) returns jsonb language plpgsql as $$
declare
  ours text[] := '{}';
begin
  if to_regclass('supabase_migrations.schema_migrations') is null then
    return '[]';
  end if;
  if to_regclass('shopwright.applied') is not null then
    ours := array(select marker from shopwright.applied where marker ~ '^\d+$');
  end if;
  return to_jsonb(array(
    select jsonb_build_object(
      'version', version, 'name', to_jsonb(m) ->> 'name',
      'sql', case when version = any (ours) and version <> all (known) then to_jsonb(m) -> 'statements' ->> 0 end
    )
    from supabase_migrations.schema_migrations m order by version collate "C"
  ));
end $$;
