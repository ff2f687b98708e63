//! A data folder with Supabase's roles and schemas, made once and unpacked for every database.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use shopwright_protocol::{Context, Error, Result};
use tokio::task::spawn_blocking;

use super::{
    api,
    postgres::{self, Durability, Postgres},
    random_secret,
};
use crate::{Job, Sandbox, Toolchain, workspace::short_hash};

const ROLES: &str = include_str!("assets/roles.sql");
const ARCHIVE: &str = "data.tar.zst";
const INITDB: &str = "--username=supabase_admin --auth=scram-sha-256 --encoding=UTF8 --locale=C \
                      --locale-provider=builtin --builtin-locale=C.UTF-8 --wal-segsize=1 --no-sync";
/// Each must be a request of its own. The other databases are two thirds of the files, and without a password
/// nobody can ever sign in as the superuser.
const FINISHING: [&str; 5] = [
    "alter database template0 is_template false",
    "alter database template1 is_template false",
    "drop database template0",
    "drop database template1",
    "alter role supabase_admin password null",
];

/// Fills `data`, which must not exist yet.
pub(super) async fn unpack(toolchain: &Toolchain, sandbox: &Sandbox, data: &Path) -> Result<()> {
    let archive = archive(toolchain, sandbox).await?;
    let (sandbox, data) = (sandbox.clone(), data.to_owned());
    let unpacking = spawn_blocking(move || {
        let files = File::open(archive).and_then(zstd::Decoder::new).map(tar::Archive::new);
        files.and_then(|mut files| files.unpack(&data)).context("unpacking an empty database")?;
        postgres::make_private(&data)?;
        sandbox.hand_over(&data)
    });
    unpacking.await.context("unpacking an empty database")?
}

async fn archive(toolchain: &Toolchain, sandbox: &Sandbox) -> Result<PathBuf> {
    let installation = toolchain.postgres().await?.root;
    let sources = [ROLES, INITDB, &FINISHING.concat(), api::LOCKFILE, &installation.to_string_lossy()];
    let name = format!("postgres-template-{}", short_hash(&sources.concat()));
    let folder = toolchain.once(&name, async |folder| make(toolchain, sandbox, &folder.join(ARCHIVE)).await);
    Ok(folder.await?.join(ARCHIVE))
}

async fn make(toolchain: &Toolchain, sandbox: &Sandbox, archive: &Path) -> Result<()> {
    let scratch = toolchain.scratch()?;
    let (data, password_file) = (scratch.path().join("data"), scratch.path().join("password"));
    let password = random_secret();
    fs::write(&password_file, &password).context("writing a password")?;
    sandbox.hand_over(scratch.path())?;
    let initdb = postgres::job(toolchain, "initdb", scratch.path()).await?.args(INITDB.split_whitespace());
    run(sandbox, initdb.arg("--pwfile").arg(password_file).arg(&data)).await?;
    let tables = run(sandbox, api::script(toolchain).await?.arg("schema")).await?;

    // Not in single-user mode: tables made there count as PostgreSQL's own, on which it ignores policies.
    let server = Postgres::start(toolchain, sandbox, &data, &password, Durability::None).await?;
    let client = postgres::connect(&server.url_for("supabase_admin")).await?;
    for sql in [ROLES, &tables, "reset role"].into_iter().chain(FINISHING) {
        client.batch_execute(sql).await.map_err(postgres::message).context("setting up Supabase's roles")?;
    }
    server.stop().await;

    let pack = || {
        let mut files = tar::Builder::new(zstd::Encoder::new(File::create(archive)?, 3)?);
        files.append_dir_all(".", &data)?;
        files.into_inner()?.finish()?.sync_all()
    };
    pack().context("packing an empty database")
}

/// What a program printed, if it succeeded.
pub(super) async fn run(sandbox: &Sandbox, job: Job) -> Result<String> {
    let outcome = sandbox.run(job).await?;
    if outcome.succeeded() {
        return Ok(outcome.output);
    }
    Err(Error::internal(format_args!("Could not set up a database: {}", outcome.output.trim())))
}
