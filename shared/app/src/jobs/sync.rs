//! Fetches a commit and saves its snapshot.

use serde::{Deserialize, Serialize};
use shopwright_protocol::Result;

use super::{Job, JobSite};
use crate::repository::Repository;

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) commit: String,
    /// A snapshot can be dropped and wanted again within one run, so each request is a job of its own.
    pub(crate) request: String,
}

impl Job for Snapshot {
    const KIND: &str = "sync";
    type Output = ();

    async fn run(&self, site: &JobSite<'_>) -> Result<()> {
        let repository = Repository::open(site.app, &site.project).await?;
        repository.save_snapshot(&self.commit, &repository.tree(Some(&self.commit)).await?).await
    }
}
