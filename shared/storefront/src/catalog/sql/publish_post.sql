
  -- A post keeps its first date, and is a draft until it is published.
  update public.posts set published_at = case (input->>'published')::boolean
    when true then least(published_at, now()) when false then null else published_at
  end
  where {matches} or title = input->'row'->>'title'
  returning remark || case when published_at is null then ', a draft' else ', published' end into remark;
