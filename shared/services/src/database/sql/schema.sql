-- The shop's own tables, views, functions and enums, as one JSON value. It reads no rows.
with own_schemas as (
  select oid, nspname from pg_namespace
  where nspname !~ '^(pg_|_|supabase_|graphql|pgsodium)' and nspname not in (
    'information_schema', 'auth', 'storage', 'extensions', 'realtime', 'vault', 'net', 'cron', 'pgbouncer', 'shopwright'
  )
), from_extensions as (
  select objid from pg_depend where deptype = 'e'
), policies as (
  select format('%I.%I', schemaname, tablename) as relation, jsonb_agg(
    format('%I%s for %s to %s', policyname, ' as ' || nullif(lower(permissive), 'permissive'), lower(cmd), array_to_string(roles, ', '))
      || coalesce(' using (' || qual || ')', '') || coalesce(' with check (' || with_check || ')', '')
    order by policyname
  ) as list
  from pg_policies group by 1
)
select jsonb_build_object(
  'relations', array(
    select jsonb_build_object(
      'schema', s.nspname, 'name', c.relname, 'row_security', c.relrowsecurity,
      'view', case when c.relkind in ('v', 'm') then format(
        'create view %I.%I%s as %s', s.nspname, c.relname,
        ' with (' || array_to_string(c.reloptions, ', ') || ')', pg_get_viewdef(c.oid, true)
      ) end,
      'columns', array(
        select jsonb_build_object(
          'name', a.attname, 'type', format_type(a.atttypid, a.atttypmod), 'required', a.attnotnull,
          'default', case when a.attidentity <> '' then 'identity' else pg_get_expr(d.adbin, d.adrelid) end,
          'computed', a.attidentity = 'a' or a.attgenerated <> ''
        )
        from pg_attribute a left join pg_attrdef d on (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
        where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped order by a.attnum
      ),
      'constraints', array(
        select pg_get_constraintdef(k.oid, true) from pg_constraint k
        where k.conrelid = c.oid and k.contype in ('p', 'u', 'f', 'c', 'x') order by k.contype desc, k.conname
      ),
      'references', array(
        select jsonb_build_object(
          'name', k.conname, 'schema', f.relnamespace::regnamespace, 'table', f.relname,
          'columns', array(
            select attname from pg_attribute where attrelid = c.oid and attnum = any (k.conkey)
            order by array_position(k.conkey, attnum)
          ),
          'targets', array(
            select attname from pg_attribute where attrelid = f.oid and attnum = any (k.confkey)
            order by array_position(k.confkey, attnum)
          ),
          'unique', exists (
            select from pg_constraint u where u.conrelid = c.oid and u.contype in ('p', 'u') and u.conkey <@ k.conkey
          )
        )
        from pg_constraint k join pg_class f on f.oid = k.confrelid where k.conrelid = c.oid order by k.conname
      ),
      'grants', array(
        select role || ': ' || string_agg(privilege, ', ')
        from unnest(array['anon', 'authenticated', 'service_role']) role,
          unnest(array['select', 'insert', 'update', 'delete']) privilege
        where has_table_privilege(role, c.oid, privilege) group by role order by role
      ),
      'policies', coalesce((select list from policies where relation = format('%I.%I', s.nspname, c.relname)), '[]'),
      'triggers', array(
        select substr(pg_get_triggerdef(t.oid, true), length('create trigger ') + 1) from pg_trigger t
        where t.tgrelid = c.oid and not t.tgisinternal order by t.tgname
      )
    )
    from pg_class c join own_schemas s on s.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm') and not c.relispartition and c.oid not in (table from_extensions)
    order by s.nspname, c.relname
  ),
  'functions', array(
    select jsonb_build_object(
      'schema', s.nspname, 'name', p.proname, 'definition', pg_get_functiondef(p.oid),
      'signature', format('(%s)%s', pg_get_function_arguments(p.oid), ' returns ' || pg_get_function_result(p.oid)),
      'returns', format_type(p.prorettype, null), 'returns_set', p.proretset, 'definer', p.prosecdef,
      'callers', array(
        select role from unnest(array['anon', 'authenticated', 'service_role']) role
        where has_function_privilege(role, p.oid, 'execute')
      ),
      'parameters', array(
        select jsonb_build_object(
          'name', coalesce(a.name, ''), 'type', format_type(a.type, null), 'output', coalesce(a.mode in ('o', 't'), false),
          'optional', pg_get_function_arg_default(p.oid, a.position::int) is not null
        )
        from unnest(coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargnames, p.proargmodes)
          with ordinality a(type, name, mode, position)
      )
    )
    from pg_proc p join own_schemas s on s.oid = p.pronamespace
    where p.prokind in ('f', 'p') and p.oid not in (table from_extensions)
    order by s.nspname, p.proname, p.oid
  ),
  'enums', array(
    select jsonb_build_object(
      'schema', s.nspname, 'name', t.typname,
      'labels', array(select enumlabel from pg_enum where enumtypid = t.oid order by enumsortorder)
    )
    from pg_type t join own_schemas s on s.oid = t.typnamespace where t.typtype = 'e' order by s.nspname, t.typname
  ),
  'storage_policies', coalesce((select list from policies where relation = 'storage.objects'), '[]')
)
