  update public.{table} set ({changed}) = (
    select {changed} from jsonb_populate_record(null::public.{table}, input->'row')
  ) where {matches};
  get diagnostics touched = row_count;
  remark := 'changed';
  if touched > 1 then
    raise sqlstate 'SW001' using message = format('%s rows are named "%s". Rename one in /admin first.', touched, input->>'name');
  elsif touched = 0 and input->>'lacks' is not null then
    raise sqlstate 'SW001' using message = format(
      'There is no "%s" yet, and a new one needs %s. There are: %s.', input->>'name', input->>'lacks', {names});
  elsif touched = 0 then
{free_slug}    insert into public.{table} ({all})
    select {all} from jsonb_populate_record(null::public.{table}, (input->'new') || (input->'row'));
    remark := 'new';
  end if;
