//! The builder that runs project code on this machine.

use std::{collections::HashMap, num::NonZero, path::PathBuf, thread};

use async_trait::async_trait;
use parking_lot::Mutex;
use shopwright_protocol::{Check, CheckName, CheckStatus, Context, FileChanges, Result};
use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};
use tokio_util::task::TaskTracker;

use crate::{
    Builder, Candidate, Install, Progress, Sandbox, Toolchain, eviction, install,
    render::Spares,
    results::Results,
    scaffold::SharedScaffold,
    verify,
    workspace::{Lambda, Machine, Workspace, digest},
};

enum Confinement {
    Detected,
    Given(Sandbox),
    Lambda(Lambda),
}

#[derive(Clone)]
struct Verdict {
    /// Of the candidate that it was for.
    digest: String,
    checks: Vec<Check>,
}

pub struct LocalBuilder {
    toolchain: Toolchain,
    confinement: Confinement,
    machine: OnceCell<Machine>,
    /// A build keeps every core busy, so more of them at once would only use more memory.
    builds: Semaphore,
    /// Each project's last green verdict.
    verdicts: Mutex<HashMap<String, Verdict>>,
    spares: Spares,
    pub(crate) tidying: TaskTracker,
}

impl LocalBuilder {
    /// Looks for a sandbox, and installs what is missing, on first use.
    pub fn new(cache: PathBuf) -> Self {
        Self::with(Toolchain::new(cache), Confinement::Detected)
    }

    pub fn in_sandbox(toolchain: Toolchain, sandbox: Sandbox) -> Self {
        Self::with(toolchain, Confinement::Given(sandbox))
    }

    /// Runs project code with no sandbox. Only for the builder Lambda, which is one.
    pub fn unconfined(cache: PathBuf, lambda: Lambda) -> Self {
        Self::with(Toolchain::new(cache), Confinement::Lambda(lambda))
    }

    fn with(toolchain: Toolchain, confinement: Confinement) -> Self {
        let builds = Semaphore::new(thread::available_parallelism().map_or(1, NonZero::get));
        Self {
            toolchain,
            confinement,
            machine: OnceCell::new(),
            builds,
            verdicts: Mutex::default(),
            spares: Spares::default(),
            tidying: TaskTracker::new(),
        }
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// Does now what a shop's first check would otherwise wait for: installs, and the scaffold's build.
    pub async fn prepare(&self) -> Result<()> {
        SharedScaffold::get(self.machine().await?).await?.built().await.map(drop)
    }

    /// Makes the folder of [`Lambda::packages`].
    pub async fn install_image_packages(&self) -> Result<()> {
        SharedScaffold::install_in_image(self.machine().await?).await
    }

    /// Removes the files and caches of a project, and of the sites whose names hold its id. Waits until they are unused.
    pub async fn forget(&self, project: &str) -> Result<()> {
        self.verdicts.lock().remove(project);
        eviction::remove_folders_of(self.toolchain.cache(), project).await
    }

    /// Stops the databases that are kept between checks, and lets the cache's tidying end.
    pub async fn close(&self) {
        self.spares.clear();
        self.tidying.close();
        self.tidying.wait().await;
    }

    pub(crate) async fn machine(&self) -> Result<&Machine> {
        let set_up = async {
            let (sandbox, lambda) = match &self.confinement {
                Confinement::Detected => (Sandbox::detect(&self.toolchain).await?, None),
                Confinement::Given(sandbox) => (sandbox.clone(), None),
                Confinement::Lambda(lambda) => (Sandbox::unconfined(&self.toolchain), Some(lambda.clone())),
            };
            Machine::new(self.toolchain.clone(), sandbox, lambda).await
        };
        self.machine.get_or_try_init(|| set_up).await
    }

    pub(crate) async fn workspace(&self, project: &str) -> Result<Workspace> {
        Workspace::open(self.machine().await?, project).await
    }

    pub(crate) async fn turn_to_build(&self) -> Result<SemaphorePermit<'_>> {
        self.builds.acquire().await.context("waiting for a turn to build")
    }
}

#[async_trait]
impl Builder for LocalBuilder {
    async fn verify(&self, candidate: Candidate, progress: Progress<'_>) -> Result<Vec<Check>> {
        let results = Results::new(progress);
        results.start(CheckName::Build);
        let mut workspace = self.workspace(&candidate.project).await?;

        // Looked up with the lock held, so that a caller who waited for the same check gets its verdict.
        let digest = format!("{} {:?}", digest(&candidate.tree), candidate.changed);
        let known =
            self.verdicts.lock().get(&candidate.project).filter(|known| known.digest == digest).cloned();
        if let Some(Verdict { checks, .. }) = known {
            checks.into_iter().for_each(|check| results.record(check));
            return Ok(results.into_checks());
        }

        let _turn = self.turn_to_build().await?;
        verify::run(&mut workspace, &self.spares, &candidate, &results).await?;
        eviction::after_use(&workspace, &self.tidying);
        let checks = results.into_checks();
        if checks.iter().all(|check| check.status == CheckStatus::Passed) {
            self.verdicts.lock().insert(candidate.project, Verdict { digest, checks: checks.clone() });
        }
        Ok(checks)
    }

    async fn install(&self, request: Install) -> Result<FileChanges> {
        install::run(self.machine().await?, &request).await
    }
}
