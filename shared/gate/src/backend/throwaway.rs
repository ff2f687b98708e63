//! A backend for render checks: the repository's migrations and seed, and nothing of the owner's.

use std::{net::SocketAddr, path::Path};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use shopwright_protocol::{Context, Error, Migration, Result, Tree};
use tempfile::TempDir;

use super::{
    Api, is_running, on_a_free_port,
    postgres::{self, Durability, Postgres},
    random_secret,
};
use crate::{Process, Sandbox, Toolchain};

/// The keys end up in the build, whose cache would be lost if they changed.
pub const PUBLISHABLE_KEY: &str = "sb_publishable_throwaway";
pub const SECRET_KEY: &str = "sb_secret_throwaway";

const SEED: &str = "supabase/seed.sql";
const ADMIN_EMAIL: &str = "admin@example.com";
/// Until that day Supabase could grant each new table to the API's roles, and older migrations rely on it.
const END_OF_DEFAULT_GRANTS: &str = "supabase/migrations/20261030";

/// Dropping it ends its processes and removes its files.
pub struct Throwaway {
    api: Api,
    /// How much PostgreSQL had logged before any page could ask it something.
    logged: usize,
    /// The id that the latest transaction of ours was given.
    transaction: Option<i64>,
    server: Process,
    postgres: Postgres,
    _folder: TempDir,
}

impl Throwaway {
    /// An error with the code `migration_failed` is the project's fault. Its message starts with the file's path.
    pub async fn start(toolchain: &Toolchain, sandbox: &Sandbox, tree: &Tree) -> Result<Self> {
        let folder = toolchain.scratch()?;
        let (data, password) = (folder.path().join("data"), random_secret());
        Postgres::create(toolchain, sandbox, &data, &password).await?;
        let postgres = Postgres::start(toolchain, sandbox, &data, &password, Durability::None).await?;
        let objects = folder.path().join("objects");
        let ((), (api, server)) =
            tokio::try_join!(migrate(&postgres, tree), serve(toolchain, sandbox, &postgres, &objects))?;
        Ok(Self {
            api,
            logged: postgres.process.printed(),
            transaction: None,
            server,
            postgres,
            _folder: folder,
        })
    }

    /// The same for two trees only if they make the same database.
    pub(crate) fn recipe(tree: &Tree) -> Vec<u8> {
        let framed = |hash: Sha256, step| hash.chain_update(format!("{step:?}"));
        steps(tree).fold(Sha256::new(), framed).finalize().to_vec()
    }

    /// Starts afresh the count of writes and of failed queries. Says whether it is as it was at the last mark.
    pub(crate) async fn mark(&mut self) -> Result<bool> {
        let client = postgres::connect(&self.postgres.url()).await?;
        // Every transaction that writes, or tries to, takes the next id, and so does this one.
        let id = client.query_one("select pg_current_xact_id()::text::bigint", &[]).await;
        let id: i64 = id.context("counting transactions")?.get(0);
        self.logged = self.postgres.process.printed();
        Ok(self.transaction.replace(id) == Some(id - 1) && is_running(&self.server))
    }

    pub fn api(&self) -> &Api {
        &self.api
    }

    pub fn address(&self) -> SocketAddr {
        self.api.address
    }

    pub fn postgres_url(&self) -> String {
        self.postgres.url()
    }

    /// A `Cookie` header that signs an admin in, if the project has our scaffold's back office.
    pub async fn admin_cookie(&self) -> Result<Option<String>> {
        let client = postgres::connect(&self.postgres.url()).await?;
        let found =
            client.query_one("select to_regprocedure('public.create_admin_link()') is not null", &[]).await;
        if !found.context("looking for the back office")?.get::<_, bool>(0) {
            return Ok(None);
        }
        let sign_up = reqwest::Client::builder()
            .no_proxy()
            .build()
            .context("making an HTTP client")?
            .post(format!("{}/auth/v1/signup", self.api.url()))
            .header("apikey", PUBLISHABLE_KEY)
            .json(&json!({ "email": ADMIN_EMAIL, "password": random_secret() }));
        let signed_up = sign_up.send().await.and_then(|reply| reply.error_for_status());
        let session: Value = signed_up.context("signing up")?.json().await.context("reading a session")?;
        let promote =
            "insert into public.admins (user_id, email) select id, email from auth.users where email = $1";
        client
            .execute(promote, &[&ADMIN_EMAIL])
            .await
            .map_err(postgres::message)
            .context("making an admin")?;
        Ok(Some(format!("shop-admin=base64-{}", BASE64_URL_SAFE_NO_PAD.encode(session.to_string()))))
    }

    /// The queries that have failed since the start, each once. A page may well have ignored the error.
    pub async fn query_errors(&self) -> Vec<String> {
        // The log is one pipe, so all that came before this mark has arrived once the mark has.
        let mark = random_secret();
        if let Ok(client) = postgres::connect(&self.postgres.url()).await
            && client.batch_execute(&format!("do $$ begin raise log '{mark}'; end $$")).await.is_ok()
        {
            self.postgres.process.wait_for(&mark).await.ok();
        }
        let mut errors = Vec::new();
        let log = self.postgres.process.output_since(self.logged);
        for error in log.lines().filter_map(|line| line.strip_prefix("ERROR:  ")) {
            let error = error.split(" at character ").next().unwrap_or(error).to_owned();
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        errors
    }
}

async fn serve(
    toolchain: &Toolchain,
    sandbox: &Sandbox,
    postgres: &Postgres,
    objects: &Path,
) -> Result<(Api, Process)> {
    on_a_free_port(|port| async move {
        let api = Api::new(port, PUBLISHABLE_KEY.into(), SECRET_KEY.into());
        let server = api.serve(toolchain, sandbox, postgres, objects).await?;
        Ok((api, server))
    })
    .await
}

/// As Supabase's CLI does: each file in a transaction of its own, in the order of their names.
async fn migrate(postgres: &Postgres, tree: &Tree) -> Result<()> {
    let client = postgres::connect(&postgres.url()).await?;
    for (path, sql, grants) in steps(tree) {
        client
            .batch_execute(&format!("reset all; set statement_timeout = '60s'; {grants}"))
            .await
            .context("preparing a migration")?;
        client.batch_execute(sql.trim_start_matches('\u{feff}')).await.map_err(|cause| {
            Error::invalid("migration_failed", format_args!("{path}: {}", postgres::message(cause)))
        })?;
    }
    Ok(())
}

/// Each file's path and text, and the default grants that it runs under.
fn steps(tree: &Tree) -> impl Iterator<Item = (String, String, String)> {
    let migrations = Migration::all_in(tree).map(|migration| (migration.path(), migration.sql));
    migrations.chain(tree.text(SEED).map(|seed| (SEED.into(), seed.into()))).map(|(path, sql)| {
        let grants = default_grants(path.as_str() < END_OF_DEFAULT_GRANTS && !tree.is_on_scaffold());
        (path, sql, grants)
    })
}

fn default_grants(given: bool) -> String {
    let (verb, preposition) = if given { ("grant", "to") } else { ("revoke", "from") };
    let roles = "anon, authenticated, service_role";
    ["tables", "sequences", "functions"]
        .map(|kind| {
            format!("alter default privileges in schema public {verb} all on {kind} {preposition} {roles};")
        })
        .concat()
}
