//! Whether a project's repository and database can be reached. All the checks run side by side.

use shopwright_engine::Base;
use shopwright_protocol::Result;
use shopwright_storage::Expect;

use crate::{
    App,
    database::ProjectDatabase,
    records::{line, project::Project},
    repository,
};

/// The repository's head as admission found it, which spares the run from asking again.
pub(super) struct Head {
    pub(super) base: Base,
    /// Holds for as long as no other run has begun to write. `None` if one was writing already.
    pub(super) idle: Option<Expect>,
}

/// The error names the service and how to mend it.
pub(super) async fn check(app: &App, project: &Project) -> Result<Head> {
    let database = async { ProjectDatabase::of(app, &project.id).await?.check().await };
    Ok(tokio::try_join!(repository(app, project), database)?.0)
}

async fn repository(app: &App, project: &Project) -> Result<Head> {
    let (idle, remote) = tokio::try_join!(line::idle(app.store(), &project.id), project.remote(app))?;
    Ok(Head { base: repository::head_of(&remote).await?, idle })
}
