//! A project's files. Jobs take them from git; drivers, which may have no git, from snapshots.

use quick_cache::{Weighter, sync::Cache};
use shopwright_engine::Base;
use shopwright_protocol::{Context, Result, Tree};
use shopwright_services::git::{Head, Mirror, Remote};
use shopwright_storage::{Key, patiently};

use crate::{
    App,
    app::new_id,
    jobs::{Ticket, sync::Snapshot},
    records::project::{self, Project},
};

const CACHE_BYTES: u64 = 256 * 1024 * 1024;

/// Recent trees by name. A commit never changes, so nothing here goes stale.
pub(crate) struct Trees(Cache<String, Tree, Bytes>);

#[derive(Clone)]
struct Bytes;

impl Weighter<String, Tree> for Bytes {
    fn weight(&self, _: &String, tree: &Tree) -> u64 {
        tree.iter().map(|(path, file)| (path.len() + file.content.len()) as u64).sum::<u64>() + 1
    }
}

impl Default for Trees {
    fn default() -> Self {
        // Few expected items make few shards, each with room for a large repository.
        Self(Cache::with_weighter(16, CACHE_BYTES, Bytes))
    }
}

pub(crate) fn base_at(Head { branch, commit }: Head) -> Base {
    Base { branch, commit }
}

/// Asks the remote, with no git program.
pub(crate) async fn head(app: &App, project: &Project) -> Result<Base> {
    head_of(&project.remote(app).await?).await
}

pub(crate) async fn head_of(remote: &Remote) -> Result<Base> {
    patiently(|| remote.head()).await.map(base_at)
}

/// The files at the remote's head as a model may see them, for a request that is no run.
pub(crate) async fn head_files(app: &App, project: &Project) -> Result<Tree> {
    let Some(commit) = head(app, project).await?.commit else { return Ok(Tree::default()) };
    if let Some(tree) = snapshot(app, &project.id, &commit).await? {
        return Ok(tree);
    }
    Ticket::alone(app, &project.id, &Snapshot { commit: commit.clone(), request: new_id() }).await?;
    snapshot(app, &project.id, &commit).await?.context("a sync left no snapshot")
}

/// As of the latest snapshot, so that it is known without loading one.
pub(crate) async fn file_count(app: &App, project: &str) -> Result<Option<usize>> {
    app.store().read(&file_count_key(project)).await
}

fn file_count_key(project: &str) -> Key {
    Key::new(project::partition(project), "files")
}

/// A project's git repository, for jobs.
pub(crate) struct Repository<'a> {
    app: &'a App,
    project: &'a str,
    pub(crate) mirror: Mirror,
}

impl<'a> Repository<'a> {
    pub(crate) async fn open(app: &'a App, project: &'a Project) -> Result<Self> {
        let mirror = Mirror::open(app.mirrors.join(&project.id), project.remote(app).await?).await?;
        // A worker Lambda serves every project in turn, on a small disk.
        if app.local.is_none() {
            mirror.make_room().await?;
        }
        Ok(Self { app, project: &project.id, mirror })
    }

    /// Every file of a commit, secrets and binaries included.
    pub(crate) async fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let Some(commit) = commit else { return Ok(Tree::default()) };
        self.app.trees.0.get_or_insert_async(&self.tree_name(commit), self.mirror.tree(commit)).await
    }

    fn tree_name(&self, commit: &str) -> String {
        format!("{}/{commit}", self.project)
    }

    /// Makes a commit's files available to drivers.
    pub(crate) async fn save_snapshot(&self, commit: &str, tree: &Tree) -> Result<()> {
        let (name, snapshot) = (snapshot_name(self.project, commit), tree.for_model());
        self.app.storage.blobs.put(&name, snapshot.pack()?).await?;
        self.app.store().put(file_count_key(self.project), &snapshot.len()).await?;
        self.app.trees.0.insert(name, snapshot);
        if self.app.local.is_some() { self.drop_snapshot_before(commit).await } else { Ok(()) }
    }

    /// S3 expires the snapshots that the owner's own pushes leave behind, and a folder does not.
    async fn drop_snapshot_before(&self, commit: &str) -> Result<()> {
        let key = Key::new(project::partition(self.project), "snapshot");
        let last: Option<String> = self.app.store().read(&key).await?;
        self.app.store().put(key, &commit).await?;
        if let Some(last) = last.filter(|last| last != commit)
            && let Err(error) =
                self.app.storage.blobs.delete_prefix(&snapshot_folder(self.project, &last)).await
        {
            tracing::warn!(%error, "cannot drop an old snapshot");
        }
        Ok(())
    }

    /// Spares the next run a sync, and drops the snapshot that this one replaces.
    pub(crate) async fn advance(&self, from: Option<&str>, to: &str, tree: Tree) -> Result<()> {
        self.save_snapshot(to, &tree).await?;
        if let Some(from) = from {
            // A local save has dropped it already.
            if self.app.local.is_none() {
                self.app.storage.blobs.delete_prefix(&snapshot_folder(self.project, from)).await?;
            }
            self.app.trees.0.remove(&snapshot_name(self.project, from));
            self.app.trees.0.remove(&self.tree_name(from));
        }
        self.app.trees.0.insert(self.tree_name(to), tree);
        Ok(())
    }
}

/// Apart from the project's other blobs, so that one rule in S3 can expire all snapshots.
fn snapshot_folder(project: &str, commit: &str) -> String {
    format!("snapshots/{project}/{commit}")
}

fn snapshot_name(project: &str, commit: &str) -> String {
    format!("{}/tree", snapshot_folder(project, commit))
}

/// A commit's files as a model may see them, if a job has saved them.
pub(crate) async fn snapshot(app: &App, project: &str, commit: &str) -> Result<Option<Tree>> {
    let name = snapshot_name(project, commit);
    if let Some(tree) = app.trees.0.get(&name) {
        return Ok(Some(tree));
    }
    let Some(packed) = app.storage.blobs.get(&name).await? else { return Ok(None) };
    let tree = Tree::unpack(&packed)?;
    app.trees.0.insert(name, tree.clone());
    Ok(Some(tree))
}
