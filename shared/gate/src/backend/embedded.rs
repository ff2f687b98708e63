//! The databases of the projects that have no Supabase of their own. Each starts when it is first needed.

use std::{
    collections::HashMap,
    fs,
    io::Write,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Error, Result};
use tempfile::NamedTempFile;
use tokio::sync::{Mutex, OnceCell};

use super::{
    Api, PORT_TAKEN, is_running,
    postgres::{self, Durability, Postgres},
    random_secret, template,
};
use crate::{Process, Sandbox, Toolchain, files, lock::Lock};

const SETTINGS_FILE: &str = "settings.json";
/// Below the ports that the system hands out, so that nothing takes one by chance while we are stopped.
const API_PORTS: std::ops::Range<u16> = 20_000..32_000;

pub struct Embedded {
    folder: PathBuf,
    toolchain: Toolchain,
    sandbox: OnceCell<Sandbox>,
    projects: parking_lot::Mutex<HashMap<String, Arc<Mutex<Option<Running>>>>>,
}

/// Kept beside the data. The API's address must last, since rows and pages name images by it.
#[derive(Serialize, Deserialize)]
struct Settings {
    password: String,
    api: Api,
}

struct Running {
    folder: PathBuf,
    settings: Settings,
    server: Option<Process>,
    postgres: Postgres,
    _lock: Lock,
}

impl Embedded {
    pub fn new(folder: PathBuf, toolchain: Toolchain) -> Self {
        Self { folder, toolchain, sandbox: OnceCell::new(), projects: parking_lot::Mutex::default() }
    }

    /// Whether the project's database was ever started. One that was not is empty.
    pub fn exists(&self, project: &str) -> bool {
        self.folder.join(project).join("data").exists()
    }

    /// Where to connect as `postgres`. The port is a new one after every start.
    pub async fn postgres_url(&self, project: &str) -> Result<String> {
        let slot = self.slot(project);
        Ok(self.running(project, &mut *slot.lock().await).await?.postgres.url())
    }

    pub async fn api(&self, project: &str) -> Result<Api> {
        let slot = self.slot(project);
        let mut slot = slot.lock().await;
        let Running { folder, settings: Settings { api, .. }, server, postgres, .. } =
            self.running(project, &mut slot).await?;
        if !server.as_ref().is_some_and(is_running) {
            let started =
                api.serve(&self.toolchain, self.sandbox().await?, postgres, &folder.join("objects")).await;
            *server = Some(started.map_err(|error| name_taken_port(error, api))?);
        }
        Ok(api.clone())
    }

    pub async fn stop(&self, project: &str) {
        if let Some(running) = self.slot(project).lock().await.take() {
            running.stop().await;
        }
    }

    pub async fn stop_all(&self) {
        let projects: Vec<_> = self.projects.lock().keys().cloned().collect();
        futures::future::join_all(projects.iter().map(|project| self.stop(project))).await;
    }

    /// Deletes the project's rows and images for good.
    pub async fn remove(&self, project: &str) -> Result<()> {
        self.stop(project).await;
        files::remove(&self.folder.join(project)).context("deleting a database")
    }

    fn slot(&self, project: &str) -> Arc<Mutex<Option<Running>>> {
        self.projects.lock().entry(project.into()).or_default().clone()
    }

    async fn sandbox(&self) -> Result<&Sandbox> {
        self.sandbox.get_or_try_init(|| Sandbox::detect(&self.toolchain)).await
    }

    async fn running<'a>(&self, project: &str, slot: &'a mut Option<Running>) -> Result<&'a mut Running> {
        if let Some(dead) = slot.take_if(|running| !running.postgres.is_running()) {
            dead.stop().await;
        }
        Ok(match slot {
            Some(running) => running,
            None => slot.insert(self.start(project).await?),
        })
    }

    async fn start(&self, project: &str) -> Result<Running> {
        let (toolchain, sandbox) = (&self.toolchain, self.sandbox().await?);
        files::create_private(&self.folder.join(project))?;
        let folder = self.folder.join(project).canonicalize().context("finding the database's folder")?;
        let lock = Lock::exclusive(&folder).await?;
        let data = folder.join("data");
        if !data.exists() {
            create(toolchain, sandbox, &folder).await?;
        }
        let settings = fs::read(folder.join(SETTINGS_FILE)).context("reading the database's settings")?;
        let settings: Settings =
            serde_json::from_slice(&settings).context("reading the database's settings")?;
        let postgres =
            Postgres::start(toolchain, sandbox, &data, &settings.password, Durability::Full).await?;
        Ok(Running { folder, settings, server: None, postgres, _lock: lock })
    }
}

impl Running {
    async fn stop(self) {
        if let Some(server) = &self.server {
            server.stop().await;
        }
        self.postgres.stop().await;
    }
}

/// The data folder gets its name last, so that a crash on the way leaves no half of a database.
async fn create(toolchain: &Toolchain, sandbox: &Sandbox, folder: &Path) -> Result<()> {
    let mut ports = std::iter::repeat_with(|| rand::random_range(API_PORTS)).take(100);
    let port = ports
        .find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .context("No port is free")?;
    let key = |kind| format!("sb_{kind}_{}", random_secret());
    let settings =
        Settings { password: random_secret(), api: Api::new(port, key("publishable"), key("secret")) };

    let draft = folder.join("data.new");
    files::remove(&draft).context("removing an unfinished database")?;
    Postgres::create(toolchain, sandbox, &draft, &settings.password).await?;
    template::run(sandbox, postgres::job(toolchain, "initdb", &draft).await?.arg("--sync-only").arg(&draft))
        .await?;
    let save = || {
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(&settings)?)?;
        file.persist(folder.join(SETTINGS_FILE))?.sync_all()?;
        fs::rename(&draft, folder.join("data"))?;
        fs::File::open(folder)?.sync_all()
    };
    save().context("saving a new database")
}

fn name_taken_port(error: Error, api: &Api) -> Error {
    if !error.message.contains(PORT_TAKEN) {
        return error;
    }
    Error::conflict("port_taken", format_args!("Another program listens on {}, the address of this project's database.", api.address))
        .hint("Stop that program, and try again. The address cannot move, because the shop's images are named by it.")
}
