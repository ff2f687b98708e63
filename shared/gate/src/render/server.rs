//! `next start`, in the sandbox.

use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    time::Duration,
};

use shopwright_protocol::{Context, Result};
use tokio::time::timeout;

use crate::{Job, Process, build::Build, layout::Package, sandbox::Destination, variables::SITE_PORT};

/// What `next start` prints once it accepts requests.
pub(crate) const READY: &str = "Ready in";
/// What `standby.cjs` prints once it listens for its signal.
const STANDING_BY: &str = "Standing by.";
const PATIENCE: Duration = Duration::from_secs(10);

/// The server of a check.
pub(super) struct Server {
    pub(super) process: Process,
    pub(super) address: SocketAddr,
}

/// A server that was started before its build had ended, and waits for it.
pub(crate) struct Standby(Server);

impl Server {
    pub(super) fn start(build: &Build<'_>, application: &Package) -> Result<Self> {
        Self::start_as(build, application, |job| job)
    }

    fn start_as(build: &Build<'_>, application: &Package, adjust: impl FnOnce(Job) -> Job) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("finding a port for the site")?;
        let address = listener.local_addr().context("finding a port for the site")?;
        let job = adjust(job(build, application, listener, SITE_PORT)?);
        Ok(Self { process: build.workspace.machine.sandbox.spawn(job)?, address })
    }
}

impl Standby {
    /// Only for the scaffold's own release of Next, whose insides the script knows.
    pub(crate) fn start(build: &Build<'_>) -> Result<Self> {
        let script = build.workspace.machine.scripts.join("standby.cjs");
        Server::start_as(build, build.layout.main().1, |job| job.preload(&script)).map(Self)
    }

    /// `None` if it did not get as far as waiting, as when the configuration reads the build.
    pub(super) async fn release(self) -> Option<Server> {
        timeout(PATIENCE, self.0.process.wait_for(STANDING_BY)).await.ok()?.ok()?;
        self.0.process.signal("USR2");
        Some(self.0)
    }
}

/// The server is reached through `listener`, and believes that it listens on `port`.
pub(crate) fn job(build: &Build<'_>, application: &Package, listener: TcpListener, port: u16) -> Result<Job> {
    let itself = Destination::at(listener.local_addr().context("reading the site's address")?);
    let job = build.workspace.server(application, "exec next start --hostname 127.0.0.1");
    Ok(build.variables.give_to(job).env("PORT", port.to_string()).reach(port, itself).serve(listener))
}
