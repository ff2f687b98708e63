//! Whether a project's repository and database can be reached, and what they hold.

use shopwright_engine::Base;
use shopwright_protocol::{Result, Tree};
use shopwright_storage::Sealed;

use crate::{
    App,
    briefing::Footing,
    catalog,
    database::{Connection, ProjectDatabase, release},
    records::project::Project,
    repository,
};

pub(super) struct Services<'a> {
    /// The repository's head.
    pub(super) base: Base,
    database: ProjectDatabase<'a>,
}

impl<'a> Services<'a> {
    /// Asks both side by side. The error names the service and how to mend it.
    pub(super) async fn check(
        app: &'a App,
        project: &'a Project,
        connection: Option<Sealed>,
    ) -> Result<Self> {
        let database = async {
            let connection = Connection::open(app, &project.id, connection).await?;
            let database = ProjectDatabase::with(app, &project.id, connection);
            database.check().await.map(|()| database)
        };
        let (base, database) = tokio::try_join!(repository::head(app, project), database)?;
        Ok(Self { base, database })
    }

    /// `None` if the head has no snapshot yet, or anything fails. The driver then sees to it, since it can wait
    /// for a job and report a failure.
    pub(super) async fn footing(&self, app: &App, project: &str, may_write: bool) -> Option<Footing> {
        let code = async {
            let tree = match &self.base.commit {
                Some(commit) => repository::snapshot(app, project, commit).await.ok().flatten().ok_or(())?,
                None => Tree::default(),
            };
            let mut footing = Footing { base: self.base.clone(), tree, ..Footing::default() };
            if may_write {
                release::reconcile(&self.database, &footing.tree, &mut footing.draft).await.map_err(drop)?;
            }
            Ok::<_, ()>(footing)
        };
        let inventory = async { Ok(catalog::inventory(&self.database).await) };
        let (footing, inventory) = tokio::try_join!(code, inventory).ok()?;
        Some(Footing { inventory, ..footing })
    }
}
