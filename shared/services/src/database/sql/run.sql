-- Runs a change set in one block, which is undone unless all is well and `plan.keep` is set.
-- The statements are values here, never part of this text, so nothing in them can end the transaction.

create or replace function pg_temp.shopwright_tables() returns jsonb language sql as $$
  select coalesce(jsonb_object_agg(c.oid, jsonb_build_object(
    'name', case nspname when 'public' then '' else quote_ident(nspname) || '.' end || quote_ident(relname),
    'file', relfilenode,
    'touched', pg_stat_get_xact_tuples_updated(c.oid) + pg_stat_get_xact_tuples_deleted(c.oid),
    'columns', (
      select coalesce(jsonb_object_agg(attnum, array[atttypid::int, atttypmod]), '{}') from pg_attribute
      where attrelid = c.oid and attnum > 0 and not attisdropped
    )
  )), '{}')
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind = 'r' and nspname !~ '^pg_' and nspname not in ('information_schema', 'shopwright', 'supabase_migrations')
$$;

-- Runs one step, and gives the rows that it loses or rewrites in each of the tables in `owners`.
create or replace function pg_temp.shopwright_step(step jsonb, owners jsonb) returns jsonb language plpgsql as $$
declare
  before jsonb := pg_temp.shopwright_tables();
  statement text;
  stakes jsonb;
  emptied oid[];
  target oid;
  total bigint;
begin
  begin
    for statement in select jsonb_array_elements_text(step -> 'statements') loop
      execute statement;
    end loop;
    -- PostgreSQL's own counters take in every cascade and trigger. They miss what goes with a table or a column.
    select
      coalesce(jsonb_object_agg(owners -> key ->> 'name', touched) filter (where touched > 0), '{}'),
      array_agg(key::oid) filter (
        where new is null
          or not (new -> 'columns') ?& array(select jsonb_object_keys(old -> 'columns'))
          or (step -> 'narrows' = 'true' and (not (new -> 'columns') @> (old -> 'columns') or new -> 'file' <> old -> 'file'))
          or (step -> 'truncates' = 'true' and new -> 'file' <> old -> 'file')
      )
    into stakes, emptied
    from jsonb_each(before) b(key, old) left join jsonb_each(pg_temp.shopwright_tables()) a(key, new) using (key),
      lateral (select (new -> 'touched')::bigint - (old -> 'touched')::bigint) c(touched)
    where owners ? key;
    if emptied is null then
      return stakes;
    end if;
    raise sqlstate 'SWUND';
  exception when sqlstate 'SWUND' then
    -- Those rows can be counted only while they are still there.
    foreach target in array emptied loop
      execute format('lock table only %s in share mode', target::regclass);
      execute format('select count(*) from only %s', target::regclass) into total;
      stakes := stakes || jsonb_build_object(owners -> target::text ->> 'name', total);
    end loop;
  end;
  for statement in select jsonb_array_elements_text(step -> 'statements') loop
    execute statement;
  end loop;
  return stakes;
end $$;

-- Copies the tables that the owner agreed to lose rows of.
create or replace function pg_temp.shopwright_save(run text, owners jsonb, allowed jsonb) returns void language plpgsql as $$
declare
  t record;
begin
  for t in select key::oid::regclass as id, value ->> 'name' as name from jsonb_each(owners) where allowed ? (value ->> 'name') loop
    execute format('lock table only %s in share mode', t.id);
    execute format('insert into shopwright.saved_rows select $1, $2, to_jsonb(t.*) from only %s t', t.id) using run, t.name;
  end loop;
end $$;

-- Of those copies, keeps the rows that are no longer as they were.
create or replace function pg_temp.shopwright_trim(run text, owners jsonb, allowed jsonb) returns void language plpgsql as $$
declare
  t record;
begin
  for t in
    select oid::regclass as id, value ->> 'name' as name from jsonb_each(owners) join pg_class on oid = key::oid
    where allowed ? (value ->> 'name')
  loop
    execute format(
      'delete from shopwright.saved_rows where (marker, table_name) = ($1, $2) and content in (select to_jsonb(t.*) from only %s t)', t.id
    ) using run, t.name;
  end loop;
end $$;

create or replace function pg_temp.shopwright_run(plan jsonb) returns jsonb language plpgsql as $$
declare
  owners jsonb;
  known_problems text[];
  step jsonb;
  migrates boolean := jsonb_path_exists(plan, '$.steps[*] ? (exists(@.name))');
  saved boolean := false;
  step_index integer := -1;
  stakes jsonb := '[]';
  findings jsonb := '[]';
  schema jsonb;
  failure jsonb;
  needs_approval boolean := false;
  context text;
begin
  begin
    execute plan ->> 'ledger';
    perform set_config('lock_timeout', plan ->> 'lock_timeout', true);
    owners := pg_temp.shopwright_tables();
    if migrates then
      known_problems := array(select problem from pg_temp.shopwright_audit(plan -> 'personal'));
    end if;

    for step in select jsonb_array_elements(plan -> 'steps') loop
      step_index := step_index + 1;
      if step ? 'name' then
        insert into supabase_migrations.schema_migrations (version, name, statements)
        values (step ->> 'marker', step ->> 'name', array[step ->> 'sql']) on conflict do nothing;
        continue when not found;
      end if;
      insert into shopwright.applied (marker) values (step ->> 'marker') on conflict do nothing;
      continue when not found and not step ? 'name';

      if step -> 'approved' = 'true' and plan -> 'keep' = 'true' and not saved then
        perform pg_temp.shopwright_save(plan ->> 'run', owners, plan -> 'allowed');
        saved := true;
      end if;
      stakes := stakes || to_jsonb(array(
        select jsonb_build_object('step', step_index, 'table', key, 'count', value)
        from jsonb_each(pg_temp.shopwright_step(step, case when step -> 'counted' = 'true' then owners else '{}' end))
      ));
      if step ? 'name' then
        -- As if each migration had a session of its own.
        reset all;
        perform set_config('lock_timeout', plan ->> 'lock_timeout', true);
      end if;
    end loop;
    set constraints all immediate;
    step_index := null;

    if migrates then
      findings := to_jsonb(array(
        select distinct on (problem) jsonb_build_object(
          'problem', problem, 'error', error,
          'kind', case when kind <> 'setup' then kind when owners ? relation::text then 'warning' else 'error' end
        )
        from pg_temp.shopwright_audit(plan -> 'personal') where problem <> all (known_problems)
      ));
    end if;
    needs_approval := exists (
      select from jsonb_to_recordset(stakes) s(step integer, "table" text, count bigint) group by "table"
      having sum(count) > coalesce((plan -> 'allowed' ->> "table")::bigint, 0)
        or bool_or(count > 0 and plan -> 'steps' -> s.step -> 'approved' = 'false')
    ) or exists (
      select from jsonb_to_recordset(findings) f(kind text, problem text)
      where kind = 'exposure' and not plan -> 'accepted' ? problem
    );

    if plan -> 'keep' = 'true' and not needs_approval and not findings @> '[{"kind": "error"}]' then
      if saved then
        perform pg_temp.shopwright_trim(plan ->> 'run', owners, plan -> 'allowed');
      end if;
      insert into shopwright.applied (marker) values (plan ->> 'run' || '/') on conflict do nothing;
      notify pgrst, 'reload schema';
    else
      if migrates and plan -> 'keep' = 'false' then
        execute plan ->> 'schema' into schema;
      end if;
      raise sqlstate 'SWUND';
    end if;
  exception
    when sqlstate 'SWUND' then null;
    when others or query_canceled or assert_failure then
      get stacked diagnostics context = pg_exception_context;
      failure := jsonb_build_object('step', step_index, 'code', sqlstate, 'message', sqlerrm, 'context', left(context, 1000));
  end;
  return jsonb_build_object(
    'failure', failure, 'findings', findings, 'stakes', stakes, 'needs_approval', needs_approval, 'schema', schema
  );
end $$;
