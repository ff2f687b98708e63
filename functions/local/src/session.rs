//! Finding the server that a command talks to. Every command is a client of the HTTP API: of a deployed
//! stack, of the process that owns the home, or else of a server that it starts inside itself.

use std::{
    fs::File,
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use shopwright_protocol::{Context, Error, Result};
use tokio::task::spawn_blocking;

use crate::{Options, client::Client, home::Home, output::WRONG_CALL, server::Server, variable};

const OWNER_POLL: Duration = Duration::from_millis(20);
const OWNER_POLLS: u32 = 1500;

impl Options {
    pub(crate) async fn with_client<T>(&self, work: impl AsyncFnOnce(&Client) -> Result<T>) -> Result<T> {
        if let Some(url) = &self.url {
            let key = variable("SHOPWRIGHT_API_KEY").ok_or_else(|| {
                Error::invalid(WRONG_CALL, "--url needs a key.").hint("Put it in SHOPWRIGHT_API_KEY.")
            })?;
            return work(&Client::new(url.clone(), key.trim())?).await;
        }

        let home = Home::open()?;
        let visit = lock(home.visitors()?, File::lock_shared).await?;
        for _ in 0..OWNER_POLLS {
            if let Some(ownership) = home.try_own()? {
                drop(visit);
                let server =
                    Server::start(&home, ownership, SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).await?;
                let done = work(&Client::new(server.address.url.clone(), &server.address.key)?).await;
                // Commands that came meanwhile are relying on this process.
                let _alone = lock(home.visitors()?, File::lock).await?;
                server.stop().await;
                return done;
            }
            if let Some(address) = home.owner_address() {
                return work(&Client::new(address.url, &address.key)?).await;
            }
            tokio::time::sleep(OWNER_POLL).await;
        }
        Err(Error::unavailable("home_busy", format_args!("Another process holds {}.", home.path().display()))
            .hint("End that Shopwright process, or set SHOPWRIGHT_HOME to another folder."))
    }
}

async fn lock(file: File, how: fn(&File) -> std::io::Result<()>) -> Result<File> {
    let locked = spawn_blocking(move || how(&file).map(|()| file)).await.context("waiting for a lock")?;
    locked.context("locking the home")
}
