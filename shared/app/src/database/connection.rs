//! The Supabase that a project's owner has connected. All of it is sealed.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Result};
use shopwright_services::database::{Api, Database, Management};
use shopwright_storage::{Key, Sealed, Write};

use crate::{
    App,
    records::{line, project::partition},
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Connection {
    /// Who connected it, which decides the addresses that it may have.
    owner: String,
    route: Route,
    url: String,
    publishable_key: String,
    secret_key: String,
    /// What the addresses of images started with, before they moved here from the embedded database.
    pub(crate) former_images: Option<String>,
}

/// How SQL gets there.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Route {
    Management { api: String, project: String, token: String },
    Postgres { url: String },
}

impl Route {
    pub(crate) async fn ensure_allowed(&self, app: &App, owner: &str) -> Result<()> {
        match self {
            Self::Management { api, .. } if api == Management::API => Ok(()),
            Self::Management { api, .. } => app.ensure_reachable(owner, api).await,
            Self::Postgres { url } => app.ensure_reachable(owner, &Database::address_in(url)?).await,
        }
    }

    pub(crate) fn database(&self) -> Result<Database> {
        Ok(match self {
            Self::Management { api, project, token } => {
                Database::Supabase(Management::new(api, project, token.as_str().into())?)
            }
            Self::Postgres { url } => Database::Postgres(url.as_str().into()),
        })
    }
}

impl Connection {
    pub(crate) fn new(owner: &str, route: Route, Api { url, publishable_key, secret_key }: Api) -> Self {
        Self {
            owner: owner.into(),
            route,
            url,
            publishable_key,
            secret_key: secret_key.expose_secret().into(),
            former_images: None,
        }
    }

    pub(crate) async fn database(&self, app: &App) -> Result<Database> {
        self.route.ensure_allowed(app, &self.owner).await?;
        self.route.database()
    }

    pub(crate) fn api(&self) -> Api {
        let Self { url, publishable_key, secret_key, .. } = self.clone();
        Api { url, publishable_key, secret_key: secret_key.into() }
    }

    pub(crate) async fn load(app: &App, project: &str) -> Result<Option<Self>> {
        Self::open(app, project, Self::sealed(app, project).await?).await
    }

    pub(crate) async fn sealed(app: &App, project: &str) -> Result<Option<Sealed>> {
        app.store().read(&key(project)).await
    }

    pub(crate) async fn open(app: &App, project: &str, sealed: Option<Sealed>) -> Result<Option<Self>> {
        let Some(sealed) = sealed else { return Ok(None) };
        let opened = app.storage.vault.open(&context(project), &sealed).await?;
        serde_json::from_str(opened.expose_secret()).context("reading the database's connection").map(Some)
    }

    pub(crate) async fn save(&self, app: &App, project: &str, no_run_begins: Write) -> Result<()> {
        let plain =
            SecretString::from(serde_json::to_string(self).context("writing the database's connection")?);
        let sealed = app.storage.vault.seal(&context(project), &plain).await?;
        let is_saved = app.store().commit(vec![Write::put(key(project), &sealed), no_run_begins]).await?;
        is_saved.then_some(()).ok_or_else(line::busy)
    }
}

fn key(project: &str) -> Key {
    Key::new(partition(project), "database")
}

fn context(project: &str) -> String {
    format!("{}/database", partition(project))
}
