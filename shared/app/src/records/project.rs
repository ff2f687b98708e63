//! Projects: a name, an owner, and where the code lives.

use std::path::Path;

use futures::{StreamExt, TryStreamExt, stream};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use shopwright_engine::Admission;
use shopwright_protocol::{Error, Result, text};
use shopwright_services::git::{self, Remote};
use shopwright_storage::{Expect, Key, Range, Sealed, Write, unix_millis};

use crate::{
    App,
    app::{new_id, now},
    rate::Window,
};

const MAX_NAME_CHARACTERS: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Project {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) owner: String,
    pub(crate) collaborators: Vec<String>,
    pub(crate) repo: String,
    pub(crate) repo_token: Option<Sealed>,
    pub(crate) installation: Option<Installation>,
    /// Whether the owner lets a Netlify site that follows the repository build our commits.
    #[serde(default)]
    pub(crate) commits_publish: bool,
    pub(crate) created_at: u64,
}

/// With this, a project's sealed secret is the App's private key and not a token.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Installation {
    pub(crate) app: String,
    pub(crate) id: u64,
}

/// A line of the index of a project's runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunStub {
    pub(crate) run: String,
    pub(crate) user: String,
    pub(crate) thread: Option<String>,
}

pub(crate) fn partition(project: &str) -> String {
    format!("project#{project}")
}

pub(crate) fn key(project: &str) -> Key {
    Key::new(partition(project), "project")
}

pub(super) fn name_key(user: &str, name: &str) -> Key {
    Key::new(format!("user#{user}"), format!("project#{name}"))
}

pub(crate) fn token_context(project: &str) -> String {
    format!("{}/repo", partition(project))
}

pub(crate) fn index_run(admission: &Admission) -> Write {
    let Admission { run, user, thread, project, at, .. } = admission.clone();
    Write::put(Key::new(partition(&project), format!("run#{at:015}#{run}")), &RunStub { run, user, thread })
}

impl Project {
    pub(crate) async fn create(
        app: &App,
        owner: &str,
        name: &str,
        repo: Option<&str>,
        token: Option<SecretString>,
    ) -> Result<Self> {
        let name = valid_name(name)?;
        // Shared with someone, such a project would take the place of the one that has this id.
        if uuid::Uuid::try_parse(name).is_ok() {
            return Err(Error::invalid("bad_name", "That name looks like an id.").hint("Use words."));
        }
        Window::of_user(app, owner, "new projects", 2).await?.take(app.store(), unix_millis()).await?;
        let taken = || {
            Error::conflict("name_taken", format_args!("You already have a project named {name}."))
                .hint("Use that one, or choose another name.")
        };
        if app.store().get(&name_key(owner, name)).await?.is_some() {
            return Err(taken());
        }
        let id = new_id();
        let remote = match repo {
            Some(repo) => {
                let remote = Remote::parse(repo, token)?;
                app.ensure_remote_allowed(owner, &remote.url).await?;
                remote
            }
            None => default_remote(app, &id).await?,
        };
        remote.head().await?;
        let repo_token = match &remote.token {
            Some(token) => Some(app.storage.vault.seal(&token_context(&id), token).await?),
            None => None,
        };
        let project = Self {
            id,
            name: name.into(),
            owner: owner.into(),
            collaborators: Vec::new(),
            repo: remote.url,
            repo_token,
            installation: None,
            commits_publish: false,
            created_at: now(),
        };
        let writes = vec![
            Write::put(key(&project.id), &project),
            Write::put(name_key(owner, name), &project.id).expect(Expect::Absent),
        ];
        if app.store().commit(writes).await? { Ok(project) } else { Err(taken()) }
    }

    /// For work that was authorised when it began.
    pub(crate) async fn load(app: &App, id: &str) -> Result<Self> {
        app.store().read(&key(id)).await?.ok_or_else(|| no_such_project(id))
    }

    /// The one place that decides whether a user may reach a project, by its id or by their name for it.
    pub(crate) async fn for_user(app: &App, user: &str, id_or_name: &str) -> Result<Self> {
        let project: Option<Self> =
            app.store().read(&key(&Self::id_of(app, user, id_or_name).await?)).await?;
        project.filter(|project| project.admits(user)).ok_or_else(|| no_such_project(id_or_name.trim()))
    }

    /// Which project a user means. It says nothing of whether they may reach it.
    pub(crate) async fn id_of(app: &App, user: &str, id_or_name: &str) -> Result<String> {
        let reference = valid_name(id_or_name).map_err(|_| no_such_project(id_or_name))?;
        // No name looks like an id.
        if uuid::Uuid::try_parse(reference).is_ok() {
            return Ok(reference.into());
        }
        app.store().read(&name_key(user, reference)).await?.ok_or_else(|| no_such_project(reference))
    }

    pub(crate) async fn all_of(app: &App, user: &str) -> Result<Vec<Self>> {
        let Key { partition, sort } = name_key(user, "");
        let ids: Vec<String> = app.store().list(Range::prefix(partition, sort)).await?;
        stream::iter(ids).map(|id| async move { Self::load(app, &id).await }).buffered(32).try_collect().await
    }

    pub(crate) async fn let_commits_publish(&self, app: &App, commits_publish: bool) -> Result<Self> {
        loop {
            let (project, unchanged) = self.reload(app).await?;
            let project = Self { commits_publish, ..project };
            if project.save(app, unchanged, []).await? {
                return Ok(project);
            }
        }
    }

    /// Whether this server holds the only copy of the project's code.
    pub(crate) fn has_built_in_repository(&self, app: &App) -> bool {
        app.local.as_ref().is_some_and(|local| local.repository(&self.id) == Path::new(&self.repo))
    }
}

async fn default_remote(app: &App, project: &str) -> Result<Remote> {
    let Some(local) = &app.local else {
        return Err(Error::invalid("repo_required", "This server keeps no repositories of its own.").hint(
            "Give the HTTPS address of a git repository as `repo`, and a `token` that can push to it.",
        ));
    };
    let path = local.repository(project);
    git::init_bare(&path).await?;
    Remote::parse(&path.to_string_lossy(), None)
}

fn valid_name(typed: &str) -> Result<&str> {
    let name = typed.trim();
    let is_plain = !name.contains(|c: char| c.is_control() || c == '/') && !name.chars().all(|c| c == '.');
    if is_plain && name.chars().count() <= MAX_NAME_CHARACTERS {
        return Ok(name);
    }
    Err(Error::invalid("bad_name", "That cannot be a project's name.")
        .hint(format_args!("Use 1 to {MAX_NAME_CHARACTERS} characters, with no slash.")))
}

pub(super) fn no_such_project(reference: &str) -> Error {
    Error::not_found("no_such_project", format_args!("You have no project {:?}.", text::head(reference, 100)))
        .hint("See yours with `shopwright projects`, or make one with `shopwright new NAME`.")
}
