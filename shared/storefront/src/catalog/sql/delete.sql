  delete from public.{table} where {matches};
  get diagnostics touched = row_count;
  if touched = 0 then
    raise sqlstate 'SW001' using message = format('There is no "%s". There are: %s.', input->>'name', {names});
  end if;
