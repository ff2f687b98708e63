//! A project's folder in the cache, where its code is built and run.
//!
//! ```text
//! installed.json   what is in each node_modules      } out of the sandbox's reach
//! declarations/    the last build's route types      }
//! size             for eviction                      }
//! guest/project/   the tree, its dependencies and its build
//! guest/state/     caches that are no part of the project
//! ```

mod sync;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use sha2::{Digest, Sha256};
use shopwright_protocol::{Context, Result, Tree};

pub(crate) use self::sync::write_files;
use crate::{
    Job, Program, Sandbox, Toolchain, files,
    layout::{Layout, Package},
    lock::Lock,
};

/// Where a sandbox with mounts shows `guest/`. Next's cache works only at the path where it was made.
const FIXED_PATH: &str = "/shopwright";
pub(crate) const SIZE_FILE: &str = "size";
/// Names whose folder it is.
pub(crate) const LABEL_FILE: &str = "project";
const JOB_TIME: Duration = Duration::from_secs(600);
/// Lambda ends a builder after 540 seconds, and a job must be stopped in time to say why.
const JOB_TIME_ON_LAMBDA: Duration = Duration::from_secs(420);
const SCRIPTS: [(&str, &str); 4] = [
    ("fonts.cjs", include_str!("../scripts/fonts.cjs")),
    ("linked.cjs", include_str!("../scripts/linked.cjs")),
    ("standby.cjs", include_str!("../scripts/standby.cjs")),
    ("types-apart.cjs", include_str!("../scripts/types-apart.cjs")),
];
const ENVIRONMENT: [(&str, &str); 8] = [
    ("CI", "1"),
    ("NO_COLOR", "1"),
    ("LANG", "C.UTF-8"),
    ("DO_NOT_TRACK", "1"),
    ("NEXT_TELEMETRY_DISABLED", "1"),
    ("TURBO_TELEMETRY_DISABLED", "1"),
    // Otherwise Turborepo hides our variables from the builds that it starts.
    ("TURBO_ENV_MODE", "loose"),
    ("TURBO_FORCE", "true"),
];

/// What it takes to run a project's code.
#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub(crate) toolchain: Toolchain,
    pub(crate) sandbox: Sandbox,
    pub(crate) node: Program,
    /// The folder with our own Node scripts.
    pub(crate) scripts: PathBuf,
    pub(crate) lambda: Option<Lambda>,
}

/// The builder Lambda, which is itself one project's sandbox.
#[derive(Clone, Debug)]
pub struct Lambda {
    /// The folder of its image that holds the scaffold's `node_modules`.
    pub packages: PathBuf,
    pub memory_bytes: u64,
}

/// A folder whose `node_modules` stands in for a project's own.
#[derive(Clone)]
pub(crate) struct Packages {
    pub(crate) folder: PathBuf,
    /// Keeps it from eviction.
    pub(crate) _in_use: Option<Arc<Lock>>,
}

impl Packages {
    pub(crate) fn node_modules(&self) -> PathBuf {
        self.folder.join("node_modules")
    }
}

impl Machine {
    pub(crate) async fn new(toolchain: Toolchain, sandbox: Sandbox, lambda: Option<Lambda>) -> Result<Self> {
        let name = format!("scripts-{}", short_hash(&SCRIPTS.map(|(_, script)| script).concat()));
        let write = async |folder: &Path| {
            SCRIPTS
                .iter()
                .try_for_each(|(name, script)| fs::write(folder.join(name), script))
                .context("saving scripts")?;
            sandbox.hand_over(folder)
        };
        let scripts = toolchain.once(&name, write).await?;
        Ok(Self { node: toolchain.node().await?, toolchain, sandbox, scripts, lambda })
    }

    /// Tells apart the folders of setups whose native modules or build caches would not fit each other.
    pub(crate) fn folder(&self, area: &str, name: &str) -> Result<PathBuf> {
        let setup = format!("{name} {} {}", self.sandbox.name(), self.node.root.display());
        Ok(self.toolchain.area(area)?.join(short_hash(&setup)))
    }
}

pub(crate) fn short_hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..12])
}

pub(crate) fn digest(tree: &Tree) -> String {
    let mut hash = Sha256::new();
    for (path, file) in tree.iter() {
        hash.update(format!("{path:?} {:?} {}\0", file.kind, file.content.len()));
        hash.update(&*file.content);
    }
    hex::encode(hash.finalize())
}

/// Locked for as long as any clone lives.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub(crate) machine: Machine,
    folder: PathBuf,
    pub(crate) lock: Arc<Lock>,
    pub(crate) borrowed: Option<Packages>,
    pnpm: Vec<Program>,
}

impl Workspace {
    /// Waits for whoever is using the project's folder.
    pub(crate) async fn open(machine: &Machine, project: &str) -> Result<Self> {
        // A builder Lambda serves one project, always at one path, so that caches can move between builders.
        let name = if machine.sandbox.is_confined() { project } else { "" };
        let folder = machine.folder("projects", name)?;
        let workspace = Self::at(machine, Lock::exclusive(&folder).await?, folder);
        let owner = project.to_owned();
        workspace.on_disk("opening the project's folder", move |it| it.claim_for(&owner)).await?;
        Ok(workspace)
    }

    pub(crate) fn at(machine: &Machine, lock: Lock, folder: PathBuf) -> Self {
        Self { machine: machine.clone(), folder, lock: Arc::new(lock), borrowed: None, pnpm: Vec::new() }
    }

    pub(crate) fn claim_for(&self, project: &str) -> io::Result<()> {
        let label = self.folder.join(LABEL_FILE);
        if fs::read_to_string(&label).ok().as_deref() != Some(project) {
            files::remove(&self.folder)?;
            fs::create_dir(&self.folder)?;
            fs::write(label, project)?;
        }
        [self.guest(), self.project(), self.guest().join("state")]
            .iter()
            .try_for_each(|folder| files::ensure_folder(folder, self.owner()))
    }

    /// Works on the folder in the background. The lock lasts until that is done, even if the caller leaves.
    pub(crate) async fn on_disk<T: Send + 'static>(
        &self,
        doing: &str,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        files::in_background(doing, move || work(&this)).await
    }

    /// Makes `guest/project` hold `tree`, and nothing else but dependencies and build caches.
    pub(crate) async fn sync(&self, tree: &Tree, layout: &Layout) -> Result<()> {
        let (tree, layout) = (tree.clone(), layout.clone());
        self.on_disk("writing the project's files", move |it| {
            write_files(&it.project(), &tree, &layout, it.owner())
        })
        .await
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn guest(&self) -> PathBuf {
        self.folder.join("guest")
    }

    pub(crate) fn project(&self) -> PathBuf {
        self.guest().join("project")
    }

    pub(crate) fn owner(&self) -> Option<u32> {
        self.machine.sandbox.guest()
    }

    /// A path under `guest/`, as jobs see it.
    pub(crate) fn inside(&self, path: &str) -> PathBuf {
        let guest = if self.machine.sandbox.has_mounts() { FIXED_PATH.into() } else { self.guest() };
        guest.join(path).components().collect()
    }

    /// A path in the project, unless it is missing or project code has turned part of it into a link.
    pub(crate) fn find(&self, path: &str) -> Option<PathBuf> {
        files::within(&self.guest(), format!("project/{path}"))
    }

    pub(crate) fn read(&self, path: &str) -> Option<String> {
        files::read_within(&self.guest(), format!("project/{path}"))
    }

    /// The [key](crate::layout::Root::key) of what is installed, by the root's folder.
    pub(crate) fn installed(&self) -> BTreeMap<String, String> {
        let saved = fs::read(self.folder.join("installed.json")).unwrap_or_default();
        serde_json::from_slice(&saved).unwrap_or_default()
    }

    pub(crate) fn set_installed(&self, dir: &str, key: Option<&str>) -> io::Result<()> {
        let mut installed = self.installed();
        installed.remove(dir);
        installed.extend(key.map(|key| (dir.into(), key.into())));
        fs::write(self.folder.join("installed.json"), serde_json::to_vec(&installed)?)?;
        files::remove(&self.folder.join(SIZE_FILE))
    }

    /// Whether its `node_modules` is a link out of the project.
    pub(crate) fn links_packages(&self) -> bool {
        self.borrowed.is_some() && !self.machine.sandbox.has_mounts()
    }

    pub(crate) fn add_pnpm(&mut self, pnpm: Program) {
        self.pnpm.push(pnpm);
    }

    /// A shell command in a package's folder, with the programs on `PATH` that a package manager puts there.
    pub(crate) fn job(&self, package: &Package, command: &str) -> Job {
        self.on_a_clock(self.server(package, command))
    }

    /// A [job](Self::job) with no time limit.
    pub(crate) fn server(&self, package: &Package, command: &str) -> Job {
        let (project, dir) = (self.inside("project"), self.inside(&format!("project/{}", package.dir)));
        let folders = dir.ancestors().take_while(|folder| folder.starts_with(&project));
        let job =
            folders.fold(Job::shell(command), |job, folder| job.on_path(folder.join("node_modules/.bin")));
        self.furnish(job, package).env("NODE_COMPILE_CACHE", self.inside("state/node"))
    }

    /// A [job](Self::job) that may have the network: it starts no program, and loads no code, that a build could write.
    pub(crate) fn fetch(&self, package: &Package, command: &str) -> Job {
        self.on_a_clock(self.furnish(Job::shell(command), package))
    }

    fn on_a_clock(&self, job: Job) -> Job {
        job.time_limit(if self.machine.lambda.is_some() { JOB_TIME_ON_LAMBDA } else { JOB_TIME })
    }

    fn furnish(&self, job: Job, package: &Package) -> Job {
        let mut job = job.mount(&self.guest(), &self.inside(""), true);
        if let Some(packages) = &self.borrowed {
            job = if self.links_packages() {
                job.read(&packages.folder)
            } else {
                job.mount(&packages.node_modules(), &self.inside("project/node_modules"), false)
            };
        }
        if let Some(lambda) = &self.machine.lambda {
            // The rest is for the database, and for the builder itself.
            job = job.memory_limit(lambda.memory_bytes / 8 * 7);
        }
        let job = self.pnpm.iter().chain([&self.machine.node]).fold(job, Job::uses);
        job.read(&self.machine.scripts)
            .envs(ENVIRONMENT)
            .dir(self.inside(&format!("project/{}", package.dir)))
    }
}
