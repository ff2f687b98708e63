-- Supabase's roles and schemas. As there, `postgres` is no superuser, and new tables are granted to nobody.
create role anon nologin;
create role authenticated nologin;
create role service_role nologin bypassrls;
create role authenticator nologin noinherit in role anon, authenticated, service_role;
create role supabase_storage_admin nologin;
-- The API server signs in as this one. It has to see every table to describe it.
create role supabase_auth_admin login in role authenticator, supabase_storage_admin, pg_read_all_data;
create role postgres login createdb createrole bypassrls
  in role anon, authenticated, service_role, supabase_auth_admin;

-- A seed that `supabase db dump` wrote sets this.
grant set on parameter session_replication_role to postgres;

alter database postgres owner to postgres;
alter database postgres set search_path = "$user", public, extensions;

create schema auth authorization supabase_auth_admin;
create schema storage authorization supabase_storage_admin;
create schema extensions authorization postgres;
grant usage on schema public, auth, storage, extensions to anon, authenticated, service_role;
create extension pgcrypto with schema extensions;
create extension "uuid-ossp" with schema extensions;
-- Supabase lets `postgres` add this one, and PostgreSQL does not.
create extension moddatetime with schema extensions;
create publication supabase_realtime;
alter publication supabase_realtime owner to postgres;

create function auth.jwt() returns jsonb language sql stable
  return nullif(current_setting('request.jwt.claims', true), '')::jsonb;
create function auth.uid() returns uuid language sql stable
  return coalesce(nullif(current_setting('request.jwt.claim.sub', true), ''), auth.jwt() ->> 'sub')::uuid;
create function auth.role() returns text language sql stable
  return coalesce(nullif(current_setting('request.jwt.claim.role', true), ''), auth.jwt() ->> 'role');
create function auth.email() returns text language sql stable
  return auth.jwt() ->> 'email';

alter default privileges for role supabase_storage_admin in schema storage
  grant all on tables to anon, authenticated, service_role;

create function extensions.announce_schema_change() returns event_trigger language plpgsql
  as 'begin notify schema_changed; end';
create event trigger announce_schema_change on ddl_command_end
  execute function extensions.announce_schema_change();

-- lite's tables follow. Each `create schema if not exists` among them needs this right.
grant create on database postgres to supabase_storage_admin;
