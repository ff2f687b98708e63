    -- "C# tips" must not take the address of "C++ tips".
    input := jsonb_set(input, '{new,slug}', (
      select to_jsonb(wanted) from generate_series(1, 1000) n, concat(input->'new'->>'slug', '-' || nullif(n, 1)) wanted
      where not exists (select 1 from public.{table} where slug = wanted) order by n limit 1));
