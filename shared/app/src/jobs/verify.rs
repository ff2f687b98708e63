//! The gate: our own rules here, and everything that runs project code in the builder.

use std::time::Instant;

use futures::future::OptionFuture;
use serde::{Deserialize, Serialize};
use shopwright_checks::code;
use shopwright_gate::{Builder, Candidate, Progress};
use shopwright_protocol::{Check, CheckName, FileChanges, Result, Tree};

use super::{Job, JobSite};
use crate::{database::ProjectDatabase, repository::Repository};

#[derive(Serialize, Deserialize)]
pub(crate) struct Verify {
    pub(crate) base: Option<String>,
    pub(crate) files: FileChanges,
    /// Shipping will write to the database, so an embedded one can start meanwhile.
    pub(crate) has_actions: bool,
}

impl Job for Verify {
    const KIND: &str = "verify";
    type Output = Vec<Check>;

    async fn run(&self, site: &JobSite<'_>) -> Result<Vec<Check>> {
        let base = Repository::open(site.app, &site.project).await?.tree(self.base.as_deref()).await?;
        let changed: Vec<&str> = self.files.keys().map(String::as_str).collect();
        let (app, project, after) = (site.app, &site.project.id, base.with(&self.files));
        let start_database = async { ProjectDatabase::of(app, project).await?.as_it_is().await };
        // Shipping deals with a database that does not start.
        let (checks, _) = tokio::join!(
            run_gate(&*app.builder, project, &base, &after, &changed, site.progress),
            OptionFuture::from(self.has_actions.then_some(start_database))
        );
        checks
    }
}

/// All four checks on the change from `before` to `after`, in their fixed order.
pub async fn run_gate(
    builder: &dyn Builder,
    project: &str,
    before: &Tree,
    after: &Tree,
    changed: &[&str],
    progress: Progress<'_>,
) -> Result<Vec<Check>> {
    let started = Instant::now();
    let findings = code::inspect(before, after, changed).iter().map(ToString::to_string).collect();
    let rules = Check::finished(CheckName::Rules, started.elapsed(), findings);
    progress(rules.clone());

    let mut checks = if rules.failed() {
        [CheckName::Build, CheckName::Types, CheckName::Render]
            .map(|name| Check::skipped(name, "The rules failed."))
            .into()
    } else {
        let changed = changed.iter().map(|path| (*path).to_owned()).collect();
        builder
            .verify(
                Candidate { project: project.to_owned(), tree: after.without_secrets(), changed },
                progress,
            )
            .await?
    };
    checks.push(rules);
    checks.sort_by_key(|check| check.name);
    crate::metrics::gate_ran(&checks);
    Ok(checks)
}
