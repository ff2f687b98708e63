-- Replaces the rows of some tables, and keeps a copy of those that were there.
-- Gives the number of rows that were left out because the account that they belong to does not exist here.
create or replace function pg_temp.shopwright_restore(tables jsonb) returns bigint language plpgsql as $$
declare
  t record;
  targets regclass[] := array(select format('%I.%I', schema, name)::regclass from jsonb_to_recordset(tables) t(schema text, name text));
  triggers text[];
  inserts text[] := '{}';
  command text;
  missing bigint := 0;
  total bigint;
begin
  if cardinality(targets) = 0 then
    return 0;
  end if;
  -- These rows have had their triggers already: no email goes out again, and no stock moves.
  triggers := array(
    select format('alter table %s %%s trigger %s', replace(tgrelid::regclass::text, '%', '%%'), replace(quote_ident(tgname), '%', '%%'))
    from pg_trigger where tgrelid = any (targets) and not tgisinternal and tgenabled = 'O'
  );
  foreach command in array triggers loop
    execute format(command, 'disable');
  end loop;
  execute format('lock table %s', array_to_string(targets, ', '));

  for t in select target, index - 1 as index, tables -> (index::int - 1) -> 'rows' as rows from unnest(targets) with ordinality u(target, index) loop
    execute format('insert into shopwright.saved_rows select ''restore'', $1, to_jsonb(t.*) from %s t', t.target) using t.target::text;
    missing := missing + jsonb_array_length(t.rows);
    continue when t.rows = '[]';
    inserts := inserts || (
      select format(
        'step%s as (insert into %s (%s) overriding system value select %s from jsonb_populate_recordset(null::%2$s, $1 -> %1$s -> ''rows'') r where %5$s)',
        t.index, t.target, string_agg(quote_ident(attname), ', '), string_agg(value, ', '),
        coalesce(string_agg(value || ' is not null', ' and ') filter (where attnotnull and is_account), 'true')
      )
      from pg_attribute,
        lateral (select exists (select from pg_constraint where conrelid = attrelid and conkey = array[attnum] and confrelid = 'auth.users'::regclass)) a(is_account),
        lateral (select format(case when is_account then '(select id from auth.users where id = r.%I)' else 'r.%I' end, attname)) v(value)
      where attrelid = t.target and attgenerated = '' and t.rows -> 0 ? attname
    );
  end loop;

  execute format('truncate %s', array_to_string(targets, ', '));
  -- Foreign keys are checked when a statement ends, so in a single one the order of the tables does not matter.
  if inserts <> '{}' then
    execute format('with %s select', array_to_string(inserts, ', ')) using tables;
  end if;
  set constraints all immediate;

  for t in select target from unnest(targets) target loop
    execute format('select count(*) from %s', t.target) into total;
    missing := missing - total;
  end loop;
  for t in
    select attrelid::regclass as target, attname, sequence from pg_attribute, pg_get_serial_sequence(attrelid::regclass::text, attname) sequence
    where attrelid = any (targets) and attnum > 0 and not attisdropped and sequence is not null
  loop
    execute format('select setval($1, greatest(max(%I), pg_sequence_last_value($1))) from %s', t.attname, t.target) using t.sequence::regclass;
  end loop;
  foreach command in array triggers loop
    execute format(command, 'enable');
  end loop;
  return missing;
end $$;
