//! The embedded host: sites that run in the sandbox on this machine. After a restart, the first visitor is
//! what starts a site again.

mod door;

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Weak},
};

use async_trait::async_trait;
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use shopwright_gate::RunningSite;
use shopwright_protocol::{Context, Result};
use shopwright_services::host::{Host, Progress, Release, Site, stamped};
use shopwright_storage::Range;

use self::door::{Door, Posting, key};
use super::{edition::Edition, needs_netlify, record::Hosting};
use crate::{App, database::ProjectDatabase};

const PARTITION: &str = "sites";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Live,
    Preview,
}

/// The doors that this process has open.
pub(crate) struct Sites {
    app: Weak<App>,
    doors: Mutex<HashMap<(String, Purpose), Arc<Door>>>,
    opening: tokio::sync::Mutex<()>,
}

impl Sites {
    pub(crate) fn new(app: Weak<App>) -> Self {
        Self { app, doors: Mutex::default(), opening: tokio::sync::Mutex::default() }
    }

    fn door(&self, project: &str, purpose: Purpose) -> Option<Arc<Door>> {
        self.doors.lock().get(&(project.to_owned(), purpose)).cloned()
    }

    async fn open(&self, project: &str, purpose: Purpose) -> Result<Arc<Door>> {
        let _alone = self.opening.lock().await;
        if let Some(door) = self.door(project, purpose) {
            return Ok(door);
        }
        let door = Door::open(self.app()?, project, purpose).await?;
        self.doors.lock().insert((project.to_owned(), purpose), door.clone());
        Ok(door)
    }

    pub(super) fn retire_previous(&self, project: &str, purpose: Purpose) {
        if let Some(door) = self.door(project, purpose) {
            door.retire_previous();
        }
    }

    /// Stops every site, and keeps what is needed to start them again.
    pub(crate) fn stop_all(&self) {
        self.doors.lock().clear();
    }

    pub(crate) async fn remove(&self, app: &App, project: &str, purpose: Purpose) -> Result<()> {
        if let Some(door) = self.doors.lock().remove(&(project.to_owned(), purpose)) {
            door.closed.cancel();
        }
        app.store().delete(key(project, purpose)).await
    }

    fn app(&self) -> Result<Arc<App>> {
        self.app.upgrade().context("the app has stopped")
    }
}

impl App {
    /// Opens the doors of the sites that this machine hosts. It builds nothing.
    pub async fn open_sites(&self) -> Result<()> {
        for Posting { project, purpose, .. } in self.store().list(Range::prefix(PARTITION, "")).await? {
            if let Err(error) = self.sites.open(&project, purpose).await {
                tracing::error!(%error, project, "cannot serve a site");
            }
        }
        Ok(())
    }

    /// Moves a project's preview, if it has one here, to a new commit.
    pub(crate) async fn refresh_preview(&self, project: &str, commit: &str) -> Result<()> {
        if self.local.is_none() || self.store().get(&key(project, Purpose::Preview)).await?.is_none() {
            return Ok(());
        }
        if ProjectDatabase::of(self, project).await?.is_connected() {
            Hosting::change(self, project, |hosting| hosting.preview = None).await?;
            return self.sites.remove(self, project, Purpose::Preview).await;
        }
        let door = self.sites.open(project, Purpose::Preview).await?;
        if door.posted(self).await?.is_some_and(|deploy| deploy.starts_with(commit)) {
            return Ok(());
        }
        door.post(self, Some(format!("{commit} refreshed"))).await?;
        door.show_visitors_out();
        Hosting::note_served(self, project, Purpose::Preview, commit, &door.url()).await?;
        if door.has_started() {
            let app = self.sites.app()?;
            // If this fails, the next visitor tries again, and is shown why.
            self.spawn(async move { _ = door.destination(&app).await });
        }
        Ok(())
    }
}

/// Builds and starts a site in the sandbox. With no `url`, it goes by the address that it is given.
pub(super) async fn serve(edition: &Edition<'_>, workspace: &str, url: Option<&str>) -> Result<RunningSite> {
    let (Some(local), true) = (&edition.app.local, edition.can_be_embedded().await?) else {
        return Err(needs_netlify("This site cannot run here, and Netlify is not connected."));
    };
    let variables = edition.variables_at(url).await?;
    let site = shopwright_gate::Site {
        name: format!("{} {workspace}", edition.project.id),
        tree: stamped(&edition.source(), edition.commit),
        variables: variables.into_iter().map(|it| (it.name, it.value.expose_secret().to_owned())).collect(),
        backend: edition.backend().await?,
        port: 0,
    };
    local.builder.serve(site).await
}

pub(super) struct EmbeddedHost<'a> {
    app: &'a App,
    door: Arc<Door>,
}

impl<'a> EmbeddedHost<'a> {
    pub(super) async fn open(app: &'a App, project: &str, purpose: Purpose) -> Result<Self> {
        if app.local.is_none() {
            return Err(needs_netlify("The project has no host, because Netlify is not connected."));
        }
        Ok(Self { app, door: app.sites.open(project, purpose).await? })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.door.address
    }
}

#[async_trait]
impl Host for EmbeddedHost<'_> {
    async fn site(&self) -> Result<Site> {
        let (url, published) = (self.door.url(), self.door.posted(self.app).await?);
        Ok(Site { canonical_url: url.clone(), url, published, locked: false })
    }

    async fn find(&self, title: &str) -> Result<Option<String>> {
        Ok(self.door.posted(self.app).await?.filter(|deploy| deploy.ends_with(title)))
    }

    /// It returns once the site is built and published, so there is never a build to follow or to cancel.
    async fn start(&self, release: Release) -> Result<String> {
        let deploy = format!("{} {}", release.commit, release.title);
        self.door.publish(self.app, &deploy).await?;
        Ok(deploy)
    }

    async fn progress(&self, _: &str) -> Result<Progress> {
        self.door.destination(self.app).await?;
        Ok(Progress::Ready { url: self.door.url() })
    }

    async fn cancel(&self, _: &str) -> Result<()> {
        Ok(())
    }

    async fn restore(&self, deploy: &str) -> Result<()> {
        self.door.restore(self.app, deploy).await
    }
}
