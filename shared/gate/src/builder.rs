//! The port through which project code gets run: a sandbox on this machine, or the builder Lambda.

use async_trait::async_trait;
use shopwright_protocol::{Check, FileChanges, Result, Tree};

/// A repository as it would be after a change.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Whose caches to use.
    pub project: String,
    /// Already through [`Tree::without_secrets`].
    pub tree: Tree,
    /// The paths that the change wrote or deleted. With none, every page counts as changed.
    pub changed: Vec<String>,
}

/// Packages to add to a project.
#[derive(Clone, Debug)]
pub struct Install {
    pub project: String,
    pub tree: Tree,
    /// Each is `name` or `name@range`.
    pub packages: Vec<String>,
    pub dev: bool,
}

/// Hears of each check as it starts, and again with its result.
pub type Progress<'a> = &'a (dyn Fn(Check) + Send + Sync);

#[async_trait]
pub trait Builder: Send + Sync {
    /// The checks `build`, `types` and `render`, in that order. A red verdict is `Ok`; an error
    /// means that the gate could not run. Dropping the future ends every process that it started.
    async fn verify(&self, candidate: Candidate, progress: Progress<'_>) -> Result<Vec<Check>>;

    /// The new `package.json` and lockfile.
    async fn install(&self, install: Install) -> Result<FileChanges>;
}
