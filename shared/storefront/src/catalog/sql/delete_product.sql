{find_product}

  select name into remark from public.products where id = the_product;
  if input->>'needs_variant' is null then
    remark := remark || ', with all its variants';
    delete from public.products where id = the_product;
  elsif (select count(*) from public.variants where product_id = the_product) = 1 then
    raise sqlstate 'SW001' using message = format('That is the only variant of "%s". Delete or archive the product instead.', remark);
  else
    delete from public.variants where id = the_variant returning remark || ', ' || name into remark;
  end if;
