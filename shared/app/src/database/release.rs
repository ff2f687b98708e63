//! The database's part in a run: before it, for its tools, and as it ships.

use std::time::Duration;

use jiff::Timestamp;
use shopwright_engine::{Landing, Shipment};
use shopwright_protocol::{ChangeSet, ErrorKind, Migration, Result, Tree, path};
use shopwright_services::database::{Approval, History, Release, Report, TYPES_PATH, next_version};
use shopwright_storage::{Key, patiently, unix_millis};

use super::ProjectDatabase;
use crate::{
    App,
    hosting::record::Hosting,
    rate::{Limit, Window},
    records::project::partition,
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

/// What the database has of a change set, as a receipt names it.
#[derive(Default)]
pub(crate) struct Applied {
    migrations: Vec<String>,
    actions: Vec<String>,
    saved_rows: bool,
}

impl Applied {
    pub(crate) fn is_empty(&self) -> bool {
        self.migrations.is_empty() && self.actions.is_empty()
    }

    pub(crate) fn noted_in(self, landing: Landing) -> Landing {
        let saved =
            "The rows that this removed or rewrote are kept for 30 days. `shopwright backup` exports them.";
        let caveat = landing.caveat.or(self.saved_rows.then(|| saved.into()));
        Landing { migrations: self.migrations, actions: self.actions, caveat, ..landing }
    }
}

impl Change<'_> {
    pub(crate) async fn rehearse(&self) -> Result<Report> {
        let database = ProjectDatabase::of(self.app, self.project).await?;
        let after = self.before.with(&self.changes.files);
        let release = self.release(&after).await?;
        patiently(|| async { database.sql(self.before).await?.rehearse(&release).await }).await
    }

    /// The scaffold's own migrations are no reason to start a database: it gets them when it is first needed.
    pub(crate) async fn has_work(&self) -> Result<bool> {
        if !self.changes.images.is_empty() || !self.changes.actions.is_empty() {
            return Ok(true);
        }
        let mut migrations = added(self.before, self.changes).peekable();
        if migrations.peek().is_none() {
            return Ok(false);
        }
        let scaffold = shopwright_storefront::scaffold();
        Ok(migrations.any(|migration| scaffold.text(&migration.path()) != Some(&migration.sql))
            || ProjectDatabase::of(self.app, self.project).await?.exists())
    }

    /// Uploads the images, then applies the migrations and actions. Each happens once, however often this runs.
    /// If the database turns the change set back, the shipment says why.
    pub(crate) async fn apply(&self) -> Result<Result<Applied, Shipment>> {
        use ErrorKind::{Conflict, Forbidden, Invalid};

        if !self.has_work().await? {
            return Ok(Ok(Applied::default()));
        }
        let database = ProjectDatabase::of(self.app, self.project).await?;
        let sql = database.sql(self.before).await?;
        if !self.changes.images.is_empty() {
            database.api().await?.upload(&self.changes.images).await?;
        }
        Ok(match sql.apply(&self.release(&self.before.with(&self.changes.files)).await?).await {
            Ok(Report { card: None, .. }) => Ok(self.whole()),
            Ok(Report { card: Some(card), .. }) => Err(Shipment::Held(card)),
            Err(error) if matches!(error.kind, Invalid | Forbidden | Conflict) => {
                Err(Shipment::Refused(vec![error.to_string()]))
            }
            Err(error) => return Err(error),
        })
    }

    /// All of it or nothing, as the database itself remembers.
    pub(crate) async fn applied_so_far(&self) -> Result<Applied> {
        let database = ProjectDatabase::of(self.app, self.project).await?;
        let is_applied = database.exists()
            && self.has_work().await?
            && database.as_it_is().await?.has_applied(self.run).await?;
        Ok(if is_applied { self.whole() } else { Applied::default() })
    }

    fn whole(&self) -> Applied {
        let file_name = |migration: Migration| path::file_name(&migration.path()).to_owned();
        Applied {
            migrations: added(self.before, self.changes).map(file_name).collect(),
            actions: self.changes.actions.iter().map(|action| action.summary.clone()).collect(),
            saved_rows: self.approval.is_some_and(|approval| approval.rows.iter().any(|rows| rows.count > 0)),
        }
    }

    async fn release<'a>(&'a self, after: &'a Tree) -> Result<Release<'a>> {
        let (actions, run, approval) = (&self.changes.actions, self.run, self.approval);
        let live = Hosting::load(self.app, self.project).await?.live.is_some();
        Ok(Release { before: self.before, after, actions, run, approval, live })
    }
}

fn added<'a>(before: &'a Tree, changes: &'a ChangeSet) -> impl Iterator<Item = Migration> + 'a {
    let new = changes.files.iter().filter(|(path, _)| !before.contains(path));
    new.filter_map(|(path, content)| Migration::from_file(path, content.as_ref()?.text()?))
}

async fn history(database: &ProjectDatabase<'_>, tree: &Tree) -> Result<History> {
    if !database.exists() {
        return Ok(History::default());
    }
    patiently(|| async { database.as_it_is().await?.history(tree).await }).await
}

/// The version of a new migration in `tree`. Each counts against the project's hourly limit.
pub(crate) async fn take_version(app: &App, project: &str, tree: &Tree) -> Result<String> {
    let key = Key::new(partition(project), "rate#migrations");
    let window = Window::read(app.store(), key, vec![MIGRATIONS], "migrations").await?;
    window.take(app.store(), unix_millis()).await?;
    Ok(version_after(&history(&ProjectDatabase::of(app, project).await?, tree).await?, tree))
}

fn version_after(history: &History, tree: &Tree) -> String {
    let in_files: Vec<_> = Migration::all_in(tree).map(|migration| migration.version).collect();
    next_version(Timestamp::now(), history.versions().chain(in_files.iter().map(String::as_str)))
}

/// Starts a writing run's draft off in step with the database. What was applied and never pushed goes back into
/// the repository, and a migration that others overtook while it waited on a card moves behind them.
pub(crate) async fn reconcile(
    database: &ProjectDatabase<'_>,
    head: &Tree,
    draft: &mut ChangeSet,
) -> Result<()> {
    if head.is_empty() {
        return Ok(());
    }
    let history = history(database, head).await?;
    for migration in history.missing_from_the_repository() {
        draft.files.insert(migration.path(), Some(migration.sql.as_str().into()));
        if head.contains(TYPES_PATH) && !draft.files.contains_key(TYPES_PATH) {
            let types = database.as_it_is().await?.schema().await?.typescript();
            draft.files.extend(
                (head.text(TYPES_PATH) != Some(&types)).then(|| (TYPES_PATH.into(), Some(types.into()))),
            );
        }
    }
    let waiting: Vec<_> = added(head, draft).filter(|migration| !history.has(migration)).collect();
    if waiting.first().is_some_and(|first| history.versions().any(|applied| *applied >= *first.version)) {
        for mut migration in waiting {
            let content = draft.files.remove(&migration.path()).flatten();
            migration.version = version_after(&history, &head.with(&draft.files));
            draft.files.insert(migration.path(), content);
        }
    }
    readdress_images(database, head, draft).await
}

/// Code that names an image in the embedded database would show nothing once it is deployed.
async fn readdress_images(database: &ProjectDatabase<'_>, head: &Tree, draft: &mut ChangeSet) -> Result<()> {
    let Some(former) = database.former_images() else { return Ok(()) };
    let current = database.api().await?.image_url("");
    for (path, file) in
        head.with(&draft.files).iter().filter(|(path, _)| !path.starts_with(Migration::FOLDER))
    {
        if let Some(text) = file.text().filter(|text| text.contains(former)) {
            draft.files.insert(path.into(), Some(text.replace(former, &current).into()));
        }
    }
    Ok(())
}
