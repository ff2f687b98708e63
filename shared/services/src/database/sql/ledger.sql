-- The tables that make each change happen once. The first is the one that Supabase's CLI keeps.
select pg_advisory_xact_lock(hashtext('shopwright'));
create schema if not exists supabase_migrations;
create table if not exists supabase_migrations.schema_migrations (version text primary key, statements text[], name text);
create schema if not exists shopwright;
create table if not exists shopwright.applied (marker text primary key, applied_at timestamptz not null default now());
create table if not exists shopwright.saved_rows (
  marker text not null, table_name text not null, content jsonb not null, saved_at timestamptz not null default now()
);
delete from shopwright.saved_rows where saved_at < now() - interval '30 days';
