//! A loopback port that never changes, behind which one sandboxed build gives way to the next.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use futures::FutureExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use shopwright_gate::RunningSite;
use shopwright_protocol::{Context, Error, FileChanges, Result};
use shopwright_storage::Key;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpStream},
};
use tokio_util::sync::CancellationToken;

use super::{PARTITION, Purpose, serve};
use crate::{App, hosting::edition::Edition, records::project::Project};

/// Below the ports that the system hands out, so that nothing takes one by chance while we are stopped.
const PORTS: std::ops::Range<u16> = 10_000..20_000;

/// What a door should lead to.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Posting {
    pub(super) project: String,
    pub(super) purpose: Purpose,
    port: u16,
    /// The commit, a space, and the title: all that is needed to build it again.
    deploy: Option<String>,
}

pub(super) fn key(project: &str, purpose: Purpose) -> Key {
    Key::new(PARTITION, format!("{project}#{purpose:?}"))
}

pub(super) struct Door {
    project: String,
    purpose: Purpose,
    pub(super) address: SocketAddr,
    builds: Mutex<Builds>,
    building: tokio::sync::Mutex<()>,
    pub(super) closed: CancellationToken,
    /// Ends the connections that are open now. A child of `closed`.
    visits: Mutex<CancellationToken>,
}

#[derive(Default)]
struct Builds {
    current: Option<Build>,
    /// Kept running until the current one has been found healthy, so that a rollback is instant.
    previous: Option<Build>,
}

struct Build {
    deploy: String,
    /// Builds take turns at two workspaces.
    is_second: bool,
    site: RunningSite,
}

impl Door {
    pub(super) async fn open(app: Arc<App>, project: &str, purpose: Purpose) -> Result<Arc<Self>> {
        let known: Option<Posting> = app.store().read(&key(project, purpose)).await?;
        let listener = listen(known.as_ref().map(|posting| posting.port)).await?;
        let closed = CancellationToken::new();
        let door = Arc::new(Self {
            project: project.to_owned(),
            purpose,
            address: listener.local_addr().context("reading the site's address")?,
            builds: Mutex::default(),
            building: tokio::sync::Mutex::default(),
            visits: Mutex::new(closed.child_token()),
            closed,
        });
        if known.is_none() {
            door.post(&app, None).await?;
        }
        let admitting = door.clone().admit(app.clone(), listener);
        app.spawn(door.closed.clone().run_until_cancelled_owned(admitting).map(drop));
        Ok(door)
    }

    pub(super) fn has_started(&self) -> bool {
        self.builds.lock().current.is_some()
    }

    /// Builds first and posts second, so that a build that fails changes nothing.
    pub(super) async fn publish(&self, app: &App, deploy: &str) -> Result<()> {
        let _alone = self.building.lock().await;
        self.build(app, deploy).await?;
        self.post(app, Some(deploy.to_owned())).await
    }

    pub(super) async fn restore(&self, app: &App, deploy: &str) -> Result<()> {
        self.post(app, Some(deploy.to_owned())).await?;
        self.destination(app).await?;
        self.show_visitors_out();
        let builds = &mut *self.builds.lock();
        if builds.previous.as_ref().is_some_and(|build| build.deploy == deploy) {
            std::mem::swap(&mut builds.current, &mut builds.previous);
        }
        Ok(())
    }

    pub(super) fn retire_previous(&self) {
        self.builds.lock().previous = None;
    }

    /// A connection that a browser keeps open would go on leading to the old build.
    pub(super) fn show_visitors_out(&self) {
        std::mem::replace(&mut *self.visits.lock(), self.closed.child_token()).cancel();
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(super) async fn post(&self, app: &App, deploy: Option<String>) -> Result<()> {
        let posting = Posting {
            project: self.project.clone(),
            purpose: self.purpose,
            port: self.address.port(),
            deploy,
        };
        app.store().put(key(&self.project, self.purpose), &posting).await
    }

    pub(super) async fn posted(&self, app: &App) -> Result<Option<String>> {
        let posting: Option<Posting> = app.store().read(&key(&self.project, self.purpose)).await?;
        Ok(posting.and_then(|posting| posting.deploy))
    }

    async fn admit(self: Arc<Self>, app: Arc<App>, mut listener: TcpListener) {
        loop {
            let (visitor, _) = axum::serve::Listener::accept(&mut listener).await;
            let passing = self.clone().pass(app.clone(), visitor);
            app.spawn(self.visits.lock().clone().run_until_cancelled_owned(passing).map(drop));
        }
    }

    async fn pass(self: Arc<Self>, app: Arc<App>, mut visitor: TcpStream) -> std::io::Result<()> {
        match self.destination(&app).await {
            Ok(address) => {
                let mut site = TcpStream::connect(address).await?;
                visitor.set_nodelay(true).and(site.set_nodelay(true))?;
                tokio::io::copy_bidirectional(&mut visitor, &mut site).await.map(drop)
            }
            Err(error) => {
                tracing::warn!(%error, project = self.project, "a site cannot start");
                let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: text/plain\r\nconnection: close\r\n\r\n";
                let advice =
                    "This site is not running. `shopwright preview` or `shopwright deploy` will say why.\n";
                visitor.write_all(format!("{head}{advice}").as_bytes()).await?;
                visitor.shutdown().await?;
                // Closing with the request unread would reset the connection, and the answer with it.
                tokio::io::copy(&mut visitor, &mut tokio::io::sink()).await.map(drop)
            }
        }
    }

    /// Where the posted deploy is running, once it is.
    pub(super) async fn destination(&self, app: &App) -> Result<SocketAddr> {
        let posted = async || self.posted(app).await?.context("nothing is deployed");
        if let Some(address) = self.running(&posted().await?) {
            return Ok(address);
        }
        let _alone = self.building.lock().await;
        let deploy = posted().await?;
        let address = match self.running(&deploy) {
            Some(address) => address,
            None => Box::pin(self.build(app, &deploy)).await?,
        };
        if self.purpose == Purpose::Preview {
            self.retire_previous();
        }
        Ok(address)
    }

    fn running(&self, deploy: &str) -> Option<SocketAddr> {
        let builds = self.builds.lock();
        let is_it = |build: &&Build| build.deploy == deploy && build.site.ended().now_or_never().is_none();
        builds.current.iter().chain(&builds.previous).find(is_it).map(|build| build.site.address())
    }

    /// The caller holds `building`.
    async fn build(&self, app: &App, deploy: &str) -> Result<SocketAddr> {
        let is_second = {
            let mut builds = self.builds.lock();
            builds.previous = None;
            builds.current.as_ref().is_some_and(|build| !build.is_second)
        };
        let (commit, _) = deploy.split_once(' ').context("a deploy names no commit")?;
        let project = Project::load(app, &self.project).await?;
        let edition = Edition::load(app, &project, commit, &FileChanges::new()).await?;
        let edition = Edition { is_draft: self.purpose == Purpose::Preview, ..edition };
        let site = serve(&edition, &format!("{:?} {}", self.purpose, u8::from(is_second)), Some(&self.url()))
            .await?;
        let address = site.address();
        let mut builds = self.builds.lock();
        builds.previous = builds.current.replace(Build { deploy: deploy.to_owned(), is_second, site });
        Ok(address)
    }
}

async fn listen(port: Option<u16>) -> Result<TcpListener> {
    let mut tries_left = 20;
    loop {
        let wanted = port.unwrap_or_else(|| rand::random_range(PORTS));
        match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).await {
            Ok(listener) => return Ok(listener),
            Err(_) if port.is_none() && tries_left > 0 => tries_left -= 1,
            Err(cause) => {
                return Err(Error::conflict(
                    "port_in_use",
                    format_args!("The site's port {wanted} cannot be used: {cause}"),
                )
                .hint("Stop whatever is listening there."));
            }
        }
    }
}
