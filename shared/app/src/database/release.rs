//! The database's part in a run: before it, for its tools, and as it ships.

use std::time::Duration;

use jiff::Timestamp;
use shopwright_protocol::{ChangeSet, ErrorKind, Migration, Result, Tree};
use shopwright_services::database::{Approval, History, Release, Report, next_version};
use shopwright_storage::{Key, unix_millis};

use super::ProjectDatabase;
use crate::{
    App,
    rate::{self, Limit},
    records::{patiently, project::partition},
};

const MIGRATIONS: Limit = Limit { count: 20, per: Duration::from_secs(3600) };

/// A run's change set, on the base that it was made for.
pub(crate) struct Change<'a> {
    pub(crate) app: &'a App,
    pub(crate) project: &'a str,
    pub(crate) run: &'a str,
    pub(crate) before: &'a Tree,
    pub(crate) changes: &'a ChangeSet,
    pub(crate) approval: Option<&'a Approval>,
}

pub(crate) enum Applied {
    /// The paths of the change set's migrations, all of which the database now has.
    Done(Vec<String>),
    Held(shopwright_protocol::Card),
    Refused(String),
}

impl Change<'_> {
    pub(crate) async fn rehearse(&self) -> Result<Report> {
        let database = ProjectDatabase::of(self.app, self.project).await?;
        let after = self.before.with(&self.changes.files);
        let release = self.release(&after).await?;
        patiently(|| async { database.sql(self.before).await?.rehearse(&release).await }).await
    }

    /// Uploads the images, then applies the migrations and actions. Each happens once, however often this runs.
    pub(crate) async fn apply(&self) -> Result<Applied> {
        let ChangeSet { images, actions, .. } = self.changes;
        let migrations: Vec<_> = added(self.before, self.changes).collect();
        let has_rows = !images.is_empty() || !actions.is_empty();
        if !has_rows && migrations.is_empty() {
            return Ok(Applied::Done(Vec::new()));
        }
        let database = ProjectDatabase::of(self.app, self.project).await?;
        let scaffold = shopwright_storefront::scaffold();
        if !has_rows && !database.exists() && migrations.iter().all(|it| scaffold.text(&it.path()) == Some(&it.sql)) {
            return Ok(Applied::Done(Vec::new()));
        }

        let sql = database.sql(self.before).await?;
        if !images.is_empty() {
            database.api().await?.upload(images).await?;
        }
        match sql.apply(&self.release(&self.before.with(&self.changes.files)).await?).await {
            Ok(Report { card: Some(card), .. }) => Ok(Applied::Held(card)),
            Ok(_) => Ok(Applied::Done(migrations.iter().map(Migration::path).collect())),
            Err(error) if matches!(error.kind, ErrorKind::Invalid | ErrorKind::Forbidden | ErrorKind::Conflict) => {
                Ok(Applied::Refused(error.to_string()))
            }
            Err(error) => Err(error),
        }
    }

    /// The paths of the change set's migrations that the database has, for when the push has failed.
    pub(crate) async fn already_applied(&self) -> Result<Vec<String>> {
        let migrations: Vec<_> = added(self.before, self.changes).collect();
        if migrations.is_empty() {
            return Ok(Vec::new());
        }
        let history = history(self.app, self.project, self.before).await?;
        Ok(migrations.iter().filter(|migration| history.has(migration)).map(Migration::path).collect())
    }

    async fn release<'a>(&'a self, after: &'a Tree) -> Result<Release<'a>> {
        let (actions, run, approval) = (&self.changes.actions, self.run, self.approval);
        Ok(Release { before: self.before, after, actions, run, approval, live: false })
    }
}

fn added<'a>(before: &'a Tree, changes: &'a ChangeSet) -> impl Iterator<Item = Migration> + 'a {
    let new = changes.files.iter().filter(|(path, _)| !before.contains(path));
    new.filter_map(|(path, content)| Migration::from_file(path, content.as_ref()?.text()?))
}

async fn history(app: &App, project: &str, tree: &Tree) -> Result<History> {
    let database = ProjectDatabase::of(app, project).await?;
    if !database.exists() {
        return Ok(History::default());
    }
    patiently(|| async { database.as_it_is().await?.history(tree).await }).await
}

/// The version of a new migration in `tree`. Each counts against the project's hourly limit.
pub(crate) async fn take_version(app: &App, project: &str, tree: &Tree) -> Result<String> {
    let key = Key::new(partition(project), "rate#migrations");
    rate::take(app.store(), &key, &[MIGRATIONS], "migrations", unix_millis()).await?;
    Ok(version_after(&history(app, project, tree).await?, tree))
}

fn version_after(history: &History, tree: &Tree) -> String {
    let in_files: Vec<_> = Migration::all_in(tree).map(|migration| migration.version).collect();
    next_version(Timestamp::now(), history.versions().chain(in_files.iter().map(String::as_str)))
}

/// Starts a writing run's draft off in step with the database. What was applied and never pushed goes back into
/// the repository, and a migration that others overtook while it waited on a card moves behind them.
pub(crate) async fn reconcile(app: &App, project: &str, head: &Tree, draft: &mut ChangeSet) -> Result<()> {
    if head.is_empty() {
        return Ok(());
    }
    let history = history(app, project, head).await?;
    for migration in history.missing_from_the_repository() {
        draft.files.insert(migration.path(), Some(migration.sql.as_str().into()));
    }
    let waiting: Vec<_> = added(head, draft).filter(|migration| !history.has(migration)).collect();
    if waiting.first().is_some_and(|first| history.versions().any(|applied| *applied >= *first.version)) {
        for mut migration in waiting {
            let content = draft.files.remove(&migration.path()).flatten();
            migration.version = version_after(&history, &head.with(&draft.files));
            draft.files.insert(migration.path(), content);
        }
    }
        readdress_images(&ProjectDatabase::of(app, project).await?, head, draft).await
}

/// Code that names an image in the embedded database would show nothing once it is deployed.
async fn readdress_images(database: &ProjectDatabase<'_>, head: &Tree, draft: &mut ChangeSet) -> Result<()> {
    let Some(former) = database.former_images() else { return Ok(()) };
    let current = database.api().await?.image_url("");
    for (path, file) in head.with(&draft.files).iter().filter(|(path, _)| !path.starts_with(Migration::FOLDER)) {
        if let Some(text) = file.text().filter(|text| text.contains(former)) {
            draft.files.insert(path.into(), Some(text.replace(former, &current).into()));
        }
    }
    Ok(())
}
