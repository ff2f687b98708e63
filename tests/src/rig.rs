//! The product in the test's own process, on a home of its own, behind a real socket.

use std::{
    any::Any,
    collections::HashMap,
    ops::Deref,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde_json::json;
use shopwright_app::{App, Local, Parts, Settings};
use shopwright_gate::{Builder, LocalBuilder, Toolchain, backend::Embedded};
use shopwright_models::Models;
use shopwright_standins::{Owner, Server, git};
use shopwright_storage::{Key, Storage};
use tempfile::TempDir;

use crate::{Api, InstantBuilder, ScriptedModel, Sql};

/// How long a test waits for anything. It is only ever reached by a test that fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);
const KEY: &str = "the-owners-key";

/// Enough of a project for tests that do not build it.
pub const SMALL_PROJECT: [(&str, &str); 3] = [
    ("package.json", "{}\n"),
    (
        "app/page.tsx",
        "export const title = \"Mugs\";\n\n// The price is in euros.\n\nexport const price = 12;\n",
    ),
    ("README.md", "A shop.\n"),
];

/// The cache that all tests share, so that Node and the dependencies are installed once.
pub fn cache() -> PathBuf {
    std::env::var_os("SHOPWRIGHT_CACHE").expect("SHOPWRIGHT_CACHE is set, as `./dev test` does").into()
}

/// Waits for something that gives no signal.
pub async fn eventually<T>(mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let looking = async {
        loop {
            match look().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, looking).await.expect("it never happened")
}

#[derive(Default)]
pub struct RigOptions {
    /// Settings, as their variables. They win over the scripted model's.
    pub variables: Vec<(&'static str, String)>,
    /// Use the real gate, in place of [`InstantBuilder`].
    pub real_gate: bool,
    /// Other ports than those of the rig's home.
    pub ports: Option<Ports>,
}

impl RigOptions {
    pub fn with_settings(variables: &[(&'static str, &str)]) -> Self {
        let variables = variables.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
        Self { variables, ..Self::default() }
    }
}

/// Storage, and the folder or the server that must outlive it.
#[derive(Clone)]
pub struct Ports {
    pub storage: Storage,
    pub backing: Arc<dyn Any + Send + Sync>,
}

impl Ports {
    pub fn embedded() -> Self {
        let home = TempDir::new().unwrap();
        Self { storage: Storage::embedded(home.path()).unwrap(), backing: Arc::new(home) }
    }
}

/// Derefs to the owner's client of its first process.
pub struct Rig {
    pub model: ScriptedModel,
    pub builder: Arc<InstantBuilder>,
    pub storage: Storage,
    pub process: Process,
    setup: Setup,
    _ports: Option<Ports>,
}

struct Setup {
    variables: HashMap<String, String>,
    builder: Arc<dyn Builder>,
    real: Arc<LocalBuilder>,
    databases: Arc<Embedded>,
    home: TempDir,
}

/// One instance of the app. Several on one store stand for several Lambdas.
pub struct Process {
    pub app: Arc<App>,
    pub api: Api,
    _server: Server,
}

impl Rig {
    pub async fn start() -> Self {
        Self::with(RigOptions::default()).await
    }

    pub async fn with_settings(variables: &[(&'static str, &str)]) -> Self {
        Self::with(RigOptions::with_settings(variables)).await
    }

    pub async fn with(options: RigOptions) -> Self {
        let (model, home, instant) =
            (ScriptedModel::start().await, TempDir::new().unwrap(), Arc::<InstantBuilder>::default());
        let real = Arc::new(LocalBuilder::new(cache()));
        let builder: Arc<dyn Builder> = if options.real_gate { real.clone() } else { instant.clone() };
        let chosen = options.variables.into_iter().map(|(name, value)| (name.to_owned(), value));
        let databases = Arc::new(Embedded::new(home.path().join("databases"), Toolchain::new(cache())));
        let setup = Setup {
            variables: model.variables().into_iter().chain(chosen).collect(),
            builder,
            real,
            databases,
            home,
        };
        let storage = match &options.ports {
            Some(ports) => ports.storage.clone(),
            None => Storage::embedded(setup.home.path()).unwrap(),
        };
        let process = setup.process(storage.clone()).await;
        process.app.start_workers();
        Self { model, builder: instant, storage, process, setup, _ports: options.ports }
    }

    pub fn home(&self) -> &Path {
        self.setup.home.path()
    }

    /// Another process on these ports. It takes nothing off the queue until its workers are started.
    pub async fn another_process(&self, storage: Storage) -> Process {
        self.setup.process(storage).await
    }

    /// Drops all that the process is doing, as a crash would, and opens the home again in a new one.
    /// Its workers are not yet started.
    pub async fn restart(&mut self, wrap: impl FnOnce(Storage) -> Storage) {
        self.process.app.halt().await;
        // The store answers in order, so after this none of the dead process's writes is still on its way.
        self.storage.store.get(&Key::new("any", "key")).await.unwrap();
        self.storage = Storage::embedded(self.home()).unwrap();
        self.process = self.setup.process(wrap(self.storage.clone())).await;
    }

    /// Makes a project on the default bare repository, with these files in it, and gives that repository.
    pub async fn project(&self, name: &str, files: &[(&str, &str)]) -> PathBuf {
        let repository =
            PathBuf::from(self.post("/v1/projects", json!({"name": name})).await["repo"].as_str().unwrap());
        if !files.is_empty() {
            Owner::clone_of(&repository).push(files);
        }
        repository
    }

    /// A project's embedded database, which has no tables until the product has first used it.
    pub async fn database(&self, project: &str) -> Sql {
        Sql { url: self.setup.databases.postgres_url(&self.project_id(project).await).await.unwrap() }
    }

    /// The address and the keys by which a site reaches that database.
    pub async fn backend(&self, project: &str) -> shopwright_gate::backend::Api {
        self.setup.databases.api(&self.project_id(project).await).await.unwrap()
    }

    async fn project_id(&self, name: &str) -> String {
        self.get(&format!("/v1/projects/{name}")).await["id"].as_str().unwrap().to_owned()
    }

    /// The commits of a repository's default branch, newest first.
    pub fn commits(repository: &Path) -> Vec<String> {
        git(repository, &["rev-list", "--ignore-missing", "HEAD"]).lines().map(String::from).collect()
    }

    /// A file at the head of a repository's default branch, with no whitespace at its end.
    pub fn file(repository: &Path, path: &str) -> String {
        git(repository, &["show", &format!("HEAD:{path}")])
    }
}

impl Setup {
    async fn process(&self, storage: Storage) -> Process {
        let variable = |name: &str| self.variables.get(name).filter(|value| !value.is_empty()).cloned();
        let app = App::new(Parts {
            storage,
            models: Models::from_env(variable),
            builder: self.builder.clone(),
            settings: Settings::from_env(variable).unwrap(),
            mirrors: self.home.path().join("mirrors"),
            local: Some(Local {
                repositories: self.home.path().join("repositories"),
                databases: self.databases.clone(),
                builder: self.real.clone(),
                owner_key: KEY.into(),
            }),
        });
        let server = Server::start(shopwright_app::http::router(app.clone())).await;
        Process { app, api: Api::new(&server.url, KEY), _server: server }
    }
}

impl Deref for Rig {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.process.api
    }
}
