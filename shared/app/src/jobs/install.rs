//! Adds packages to a draft's manifest and lockfile.

use serde::{Deserialize, Serialize};
use shopwright_gate as gate;
use shopwright_protocol::{FileChanges, Result};

use super::{Job, JobSite};
use crate::repository::Repository;

#[derive(Serialize, Deserialize)]
pub(crate) struct Install {
    pub(crate) base: Option<String>,
    pub(crate) files: FileChanges,
    pub(crate) packages: Vec<String>,
    pub(crate) dev: bool,
}

impl Job for Install {
    const KIND: &str = "install";
    type Output = FileChanges;

    async fn run(&self, site: &JobSite<'_>) -> Result<FileChanges> {
        let base = Repository::open(site.app, &site.project).await?.tree(self.base.as_deref()).await?;
        let tree = base.with(&self.files).without_secrets();
        let (project, packages) = (site.project.id.clone(), self.packages.clone());
        let changes = site
            .app
            .builder
            .install(gate::Install { project, tree: tree.clone(), packages, dev: self.dev })
            .await?;
        // The builder runs project code, so what it sends back is not taken on trust.
        gate::accept_install(&tree, &changes)?;
        Ok(changes)
    }
}
