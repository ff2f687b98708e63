//! One PostgreSQL server on one data folder.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use shopwright_protocol::{Context, Result};
use tokio_postgres::{Client, NoTls};

use super::{is_running, on_a_free_port, template};
use crate::{Job, Network, Process, Sandbox, Toolchain, files};

/// No socket file, so every client needs the password. Memory that is only mapped is freed by any death.
const SETTINGS: &str = "listen_addresses=127.0.0.1 unix_socket_directories= shared_buffers=32MB \
                        max_connections=50 dynamic_shared_memory_type=mmap timezone=UTC lc_messages=C jit=off \
                        log_line_prefix= log_checkpoints=off";
const WITHOUT_DURABILITY: &str = "fsync=off synchronous_commit=off full_page_writes=off autovacuum=off";
/// Stretching protects guessable passwords, and ours is 192 random bits.
const SET_PASSWORD: &str = r#"postgres --single -D "$1" -F -c exit_on_error=on -c scram_iterations=1 postgres <<END
alter role postgres password '$PASSWORD'
alter role supabase_auth_admin password '$PASSWORD'
END"#;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Durability {
    Full,
    None,
}

pub(super) struct Postgres {
    pub process: Process,
    port: u16,
    password: String,
}

impl Postgres {
    /// Makes a new data folder.
    pub(super) async fn create(
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        data: &Path,
        password: &str,
    ) -> Result<()> {
        template::unpack(toolchain, sandbox, data).await?;
        let job = Job::shell(SET_PASSWORD).arg("sh").arg(data).env("PASSWORD", password);
        let job = job.uses(&toolchain.postgres().await?).write(data).network(Network::Host);
        template::run(sandbox, job).await.map(drop)
    }

    /// The caller makes sure that no other server uses `data`.
    pub(super) async fn start(
        toolchain: &Toolchain,
        sandbox: &Sandbox,
        data: &Path,
        password: &str,
        durability: Durability,
    ) -> Result<Self> {
        let extra = if durability == Durability::None { WITHOUT_DURABILITY } else { "" };
        on_a_free_port(|port| async move {
            // After a crash it names a process id that may be another program's by now.
            files::remove(&data.join("postmaster.pid")).context("clearing PostgreSQL's lock file")?;
            let settings = [SETTINGS, extra].into_iter().flat_map(str::split_whitespace);
            let job =
                job(toolchain, "postgres", data).await?.arg("-D").arg(data).args(["-p", &port.to_string()]);
            let process = sandbox.spawn(job.args(settings.map(|setting| format!("--{setting}"))))?;
            process.wait_for("ready to accept connections").await?;
            Ok(Self { process, port, password: password.into() })
        })
        .await
    }

    pub(super) fn url(&self) -> String {
        self.url_for("postgres")
    }

    pub(super) fn api_url(&self) -> String {
        self.url_for("supabase_auth_admin")
    }

    pub(super) fn url_for(&self, role: &str) -> String {
        format!("postgres://{role}:{}@127.0.0.1:{}/postgres", self.password, self.port)
    }

    pub(super) fn is_running(&self) -> bool {
        is_running(&self.process)
    }

    /// Dropping it loses nothing either, but leaves the next start a log to replay.
    pub(super) async fn stop(&self) {
        self.process.signal("INT");
        self.process.wait().await;
    }
}

pub(super) async fn job(toolchain: &Toolchain, program: &str, folder: &Path) -> Result<Job> {
    let postgres = toolchain.postgres().await?;
    Ok(Job::new(postgres.path(program)).uses(&postgres).write(folder).network(Network::Host))
}

pub(super) async fn connect(url: &str) -> Result<Client> {
    let connected = tokio_postgres::connect(url, NoTls).await;
    let (client, connection) = connected.map_err(message).context("connecting to PostgreSQL")?;
    tokio::spawn(connection);
    Ok(client)
}

/// The server's own words, which the error's `Display` leaves out.
pub(super) fn message(error: tokio_postgres::Error) -> String {
    error.as_db_error().map_or_else(|| error.to_string(), |cause| cause.message().into())
}

pub(super) fn make_private(folder: &Path) -> Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
        .context(format_args!("closing {}", folder.display()))
}
