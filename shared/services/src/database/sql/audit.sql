-- What visitors would run into. Every probe undoes itself by raising SWUND in a block of its own.

-- Runs a query as a visitor who has just signed up, or has not. Gives whether it found a row, or its error.
create or replace function pg_temp.shopwright_probe(visitor text, query text) returns jsonb language plpgsql as $$
declare
  user_id text := case visitor when 'authenticated' then '5a5a5a5a-0000-4000-8000-000000000000' end;
  found_rows bigint;
  context text;
begin
  perform set_config('request.jwt.claims', jsonb_strip_nulls(jsonb_build_object('role', visitor, 'sub', user_id))::text, true),
    set_config('role', visitor, true);
  execute query;
  get diagnostics found_rows = row_count;
  raise sqlstate 'SWUND';
exception
  when sqlstate 'SWUND' then return jsonb_build_object('found', found_rows > 0);
  when others then
    get stacked diagnostics context = pg_exception_context;
    return jsonb_build_object('code', sqlstate, 'message', sqlerrm, 'context', left(context, 1000));
end $$;

-- A policy that reaches its own table through a function recurses only once there is a row to judge.
create or replace function pg_temp.shopwright_probe_with_row(target regclass) returns jsonb language plpgsql as $$
declare
  rule name;
  result jsonb;
begin
  for rule in select conname from pg_constraint where conrelid = target and contype in ('f', 'c') loop
    execute format('alter table %s drop constraint %I', target, rule);
  end loop;
  execute format('alter table %s disable trigger user', target);
  execute (
    select format('insert into %s (%s) values (%s)', target, string_agg(quote_ident(attname), ', '), string_agg(quote_literal(
      case
        when typname = 'uuid' then '5a5a5a5a-0000-4000-8000-000000000000'
        when typcategory = 'D' then 'now'
        when typcategory = 'A' then '{}'
        when typcategory = 'E' then (select min(enumlabel::text) from pg_enum where enumtypid = atttypid)
        else '1'
      end
    ), ', '))
    from pg_attribute join pg_type t on t.oid = atttypid
    where attrelid = target and attnum > 0 and attidentity = '' and attgenerated = ''
      and (typname = 'uuid' or (attnotnull and not atthasdef))
  );
  result := pg_temp.shopwright_probe('authenticated', format('select from %s', target));
  raise sqlstate 'SWUND';
exception when others then
  return result;
end $$;

create or replace function pg_temp.shopwright_probe_sign_up() returns jsonb language plpgsql as $$
declare
  written jsonb := (select jsonb_object_agg(relid, n_tup_ins) from pg_stat_xact_user_tables);
  closed text;
  context text;
begin
  -- Supabase signs users up with this search path, and as a role that has no rights on the shop's tables.
  perform set_config('search_path', 'auth', true);
  insert into auth.users (id, aud, role, email, raw_app_meta_data, raw_user_meta_data)
  values (gen_random_uuid(), 'authenticated', 'authenticated', 'rehearsal@example.com', '{}', '{}');
  set constraints all immediate;
  select relname into closed from pg_stat_xact_user_tables
  where n_tup_ins > (written ->> relid::text)::bigint and schemaname <> 'auth'
    and not has_table_privilege(to_regrole('supabase_auth_admin'), relid, 'insert')
    and not exists (select from pg_trigger join pg_proc p on p.oid = tgfoid where tgrelid = 'auth.users'::regclass and prosecdef);
  raise sqlstate 'SWUND';
exception
  when sqlstate 'SWUND' then
    return case when closed is not null then jsonb_build_object(
      'code', '42501', 'message', format('permission denied for table %s: make the trigger''s function security definer', closed)
    ) end;
  when others then
    get stacked diagnostics context = pg_exception_context;
    return jsonb_build_object('code', sqlstate, 'message', sqlerrm, 'context', left(context, 1000));
end $$;

-- `problem` tells one finding from another, before and after the migrations.
create or replace function pg_temp.shopwright_audit(personal jsonb)
returns table (kind text, relation oid, problem text, error jsonb) language plpgsql as $$
declare
  t record;
  visitor text;
  action text;
  query text;
  result jsonb;
begin
  for t in
    select c.oid, relkind in ('r', 'p') as is_table, relrowsecurity, nspname, relname, format('%I.%I', nspname, relname) as name,
      (select min(attname::text) from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as any_column
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where relkind in ('r', 'p', 'v', 'm') and (nspname = 'public' or (nspname, relname) = ('storage', 'objects'))
      and not exists (select from pg_depend where objid = c.oid and deptype = 'e')
  loop
    if t.is_table and not t.relrowsecurity then
      return query values ('setup', t.oid, format(
        '%s has no row level security. Add `alter table %1$s enable row level security;` and its policies', t.name
      ), null::jsonb);
    end if;

    return query
    select distinct 'setup', t.oid, format(
      'Policy %I on %s would fail with 42501, permission denied. Add `grant %s on %2$s to %4$s;`', polname, t.name, needed, roles[1]
    ), null::jsonb
    from pg_policy,
      lateral (select case polcmd when 'a' then 'insert' when 'w' then 'update' when 'd' then 'delete' else 'select' end) p(needed),
      lateral (
        select array[rolname::text] from pg_roles where oid = any (polroles) and rolname in ('anon', 'authenticated')
        union all select array['anon', 'authenticated'] where polroles = '{0}'
      ) r(roles)
    where polrelid = t.oid and polpermissive and pg_get_expr(polqual, polrelid) is distinct from 'false' and not exists (
      select from unnest(roles) role where case polcmd
        when 'd' then has_table_privilege(role, t.oid, 'delete')
        when '*' then has_any_column_privilege(role, t.oid, 'select, insert, update')
        else has_any_column_privilege(role, t.oid, needed)
      end
    );

    foreach visitor in array array['anon', 'authenticated'] loop
      return query
      select 'setup', t.oid, format(
        'An insert into %s would fail with 42501, permission denied. Add `grant usage on sequence %s to %s;`', t.name, objid::regclass, visitor
      ), null::jsonb
      from pg_depend join pg_class s on s.oid = objid
      where refobjid = t.oid and deptype = 'a' and has_table_privilege(visitor, t.oid, 'insert')
        and case s.relkind when 'S' then not has_sequence_privilege(visitor, s.oid, 'usage, update') end;

      -- Planning a write finds what is wrong with its policies, and fires no trigger.
      for action, query in values
        ('select', 'select from %s limit 1'), ('insert', 'explain insert into %s default values'),
        ('update', 'explain update %s set %I = default'), ('delete', 'explain delete from %s')
      loop
        continue when action <> 'select' and not (t.is_table and has_table_privilege(visitor, t.oid, action));
        result := pg_temp.shopwright_probe(visitor, format(query, t.name, t.any_column));
        if result ? 'code' and (result ->> 'code' <> '42501' or has_table_privilege(visitor, t.oid, action)) then
          return query values ('error', t.oid, format('Every %s on %s fails for %s', action, t.name, visitor), result);
        elsif action = 'select' and result -> 'found' = 'true' and personal @> jsonb_build_array(jsonb_build_array(t.nspname, t.relname)) then
          return query values ('exposure', t.oid, format('It lets anyone read the customers'' data in %s.', t.relname), null::jsonb);
        end if;
      end loop;

      if t.is_table and has_any_column_privilege(visitor, t.oid, 'update')
        and pg_temp.shopwright_probe(visitor, format('select from %s limit 1 for update skip locked', t.name)) -> 'found' = 'true'
      then
        return query values ('exposure', t.oid, format('It lets anyone change the rows of %s.', t.relname), null::jsonb);
      end if;
    end loop;

    if exists (
      select from pg_policy y join pg_depend on objid = y.oid join pg_proc p on p.oid = refobjid
      where polrelid = t.oid and not prosecdef and strpos(lower(concat(prosrc, pg_get_function_sqlbody(p.oid))), lower(t.relname)) > 0
    ) then
      result := pg_temp.shopwright_probe_with_row(t.oid);
      if result ->> 'code' = '54001' then
        return query values ('error', t.oid, format('Every select on %s fails for authenticated', t.name), result);
      end if;
    end if;
  end loop;

  if exists (select from pg_trigger where tgrelid = to_regclass('auth.users') and not tgisinternal) then
    result := pg_temp.shopwright_probe_sign_up();
    return query select 'error', 0::oid, 'Signing up fails', result where result is not null;
  end if;
end $$;
