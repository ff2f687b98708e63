//! Moving a project to a repository on GitHub, or on any other git host.

use jiff::{SignedDuration, Timestamp};
use quick_cache::sync::Cache;
use secrecy::SecretString;
use serde::Deserialize;
use shopwright_protocol::{Error, Result};
use shopwright_services::{
    git::Remote,
    github::{GitHub, GitHubApp, InstallationToken},
};
use shopwright_storage::Sealed;
use utoipa::ToSchema;

use crate::{
    App,
    records::{
        line,
        project::{Installation, Project, token_context},
    },
    repository::{self, Repository},
};

/// A token is replaced while it can still outlast the longest job.
const TOKEN_MARGIN: SignedDuration = SignedDuration::from_mins(30);

/// Give `repo` or `create`, and `token` or `app`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Connection {
    /// A repository that exists.
    repo: Option<String>,
    /// A private repository to make on GitHub: `name`, or `organization/name`. It takes a token.
    create: Option<String>,
    #[schema(value_type = Option<String>)]
    token: Option<SecretString>,
    app: Option<AppCredentials>,
}

/// The owner's own GitHub App. Holding its key is the proof that the installation is theirs.
#[derive(Deserialize, ToSchema)]
struct AppCredentials {
    id: String,
    installation: u64,
    #[schema(value_type = String)]
    private_key: SecretString,
}

/// By the sealed key that they were minted with, so that connecting again never finds an old one.
pub(crate) struct Tokens(Cache<Sealed, InstallationToken>);

impl Default for Tokens {
    fn default() -> Self {
        Self(Cache::new(256))
    }
}

impl Installation {
    async fn mint(&self, app: &App, key: &SecretString, repo: &str) -> Result<InstallationToken> {
        let name = repo.rsplit('/').next().unwrap_or(repo);
        let (github, identity) =
            (GitHub::new(&app.settings.access.github_api)?, GitHubApp::new(&self.app, key)?);
        github.installation_token(&identity, self.id, name.strip_suffix(".git").unwrap_or(name)).await
    }
}

impl Project {
    pub(crate) async fn remote(&self, app: &App) -> Result<Remote> {
        if self.repo.starts_with("http") {
            app.ensure_reachable(&self.owner, &self.repo).await?;
        }
        Ok(Remote { url: self.repo.clone(), token: token(app, self).await? })
    }
}

/// What git signs in with.
async fn token(app: &App, project: &Project) -> Result<Option<SecretString>> {
    let Some(sealed) = &project.repo_token else { return Ok(None) };
    let is_fresh =
        |minted: &InstallationToken| Timestamp::now().duration_until(minted.expires_at) > TOKEN_MARGIN;
    if let Some(minted) = app.github_tokens.0.get(sealed).filter(is_fresh) {
        return Ok(Some(minted.token));
    }
    let secret = app.storage.vault.open(&token_context(&project.id), sealed).await?;
    let Some(installation) = &project.installation else { return Ok(Some(secret)) };
    let minted = installation.mint(app, &secret, &project.repo).await?;
    app.github_tokens.0.insert(sealed.clone(), minted.clone());
    Ok(Some(minted.token))
}

/// Nothing is stored until the new repository has answered, and has the project's history.
pub(crate) async fn connect(app: &App, project: &Project, connection: Connection) -> Result<Project> {
    let (project, unchanged) = project.reload(app).await?;
    let no_run_begins = line::while_empty(app.store(), &project.id).await?.ok_or_else(line::busy)?;
    if connection.create.is_some() {
        ensure_history_can_follow(app, &project).await?;
    }
    let address = address(app, &connection).await?;
    let named = Remote::parse(&address, connection.token)?;
    app.ensure_remote_allowed(&project.owner, &named.url).await?;

    let (secret, installation) = match connection.app {
        Some(it) => (Some(it.private_key), Some(Installation { app: it.id, id: it.installation })),
        None => (named.token, None),
    };
    let mut moved = Project { repo: named.url, repo_token: None, installation, ..project.clone() };
    if let Some(secret) = secret {
        moved.repo_token = Some(app.storage.vault.seal(&token_context(&project.id), &secret).await?);
    }
    bring_history(app, &project, &moved.remote(app).await?).await?;
    if moved.save(app, unchanged, [no_run_begins]).await? { Ok(moved) } else { Err(line::busy()) }
}

async fn address(app: &App, connection: &Connection) -> Result<String> {
    match connection {
        Connection { repo: Some(repo), create: None, token, app } if token.is_none() || app.is_none() => {
            Ok(repo.clone())
        }
        Connection { repo: None, create: Some(path), token: Some(token), app: None } => {
            let (organization, name) =
                path.split_once('/').map_or((None, &**path), |(it, name)| (Some(it), name));
            let github = GitHub::new(&app.settings.access.github_api)?;
            Ok(github.create_repository(token, organization, name).await?.clone_url)
        }
        _ => Err(Error::invalid("bad_connection", "That does not describe one repository and one way in.")
            .hint("Give `repo` with a `token` or an `app`, or `create` with a `token`.")),
    }
}

/// A repository of our own holds the only copy, so it always comes along. One on a host is the owner's to move.
async fn bring_history(app: &App, project: &Project, target: &Remote) -> Result<()> {
    let is_empty = target.head().await?.commit.is_none();
    if project.repo == target.url || !(is_empty || project.has_built_in_repository(app)) {
        return Ok(());
    }
    ensure_history_can_follow(app, project).await?;
    if app.local.is_some() {
        Repository::open(app, project).await?.mirror.copy_to(target).await?;
    }
    Ok(())
}

/// On a deployed stack requests have no git, so an empty repository would leave the project without its files.
async fn ensure_history_can_follow(app: &App, project: &Project) -> Result<()> {
    if app.local.is_some() || !repository::head(app, project).await.is_ok_and(|head| head.commit.is_some()) {
        return Ok(());
    }
    Err(Error::conflict("repository_empty", "The new repository would have none of the project's files.")
        .hint("Nothing was changed. Push the project's history there with `git push --mirror`, then connect it."))
}
