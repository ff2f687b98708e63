  update public.product_images i set url = value->>1 from jsonb_array_elements(input)
  where i.url = value->>0
    and not exists (select from public.product_images twin where twin.product_id = i.product_id and twin.url = value->>1);
