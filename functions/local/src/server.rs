//! The chat function, the worker and the builder in one process, on the embedded ports.

use std::{net::SocketAddr, sync::Arc};

use axum::serve::ListenerExt;
use secrecy::ExposeSecret;
use shopwright_app::{App, Local, Parts, Settings};
use shopwright_gate::{LocalBuilder, Toolchain, backend::Embedded};
use shopwright_models::Models;
use shopwright_protocol::{Context, Error, Result};
use shopwright_storage::Storage;
use tokio::{net::TcpListener, task::JoinHandle};

use crate::{
    home::{self, Address, Home, Ownership},
    variable,
};

pub(crate) struct Server {
    pub(crate) app: Arc<App>,
    pub(crate) builder: Arc<LocalBuilder>,
    pub(crate) address: Address,
    http: JoinHandle<std::io::Result<()>>,
    _ownership: Ownership,
}

impl Server {
    pub(crate) async fn start(home: &Home, ownership: Ownership, listen: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind(listen).await.map_err(|fault| {
            Error::conflict("cannot_listen", format_args!("Cannot listen on {listen}: {fault}"))
                .hint("Choose another address with --listen.")
        })?;
        let bound = listener.local_addr().context("finding the server's address")?;
        let owner_key = home.owner_key(&ownership)?;
        let address = Address {
            url: format!("http://{bound}").parse().context("forming the server's address")?,
            key: owner_key.expose_secret().to_owned(),
        };
        let builder = Arc::new(LocalBuilder::new(home::cache()?));
        let app = App::new(Parts {
            storage: Storage::embedded(home.path())?,
            models: Models::from_env(variable),
            builder: builder.clone(),
            settings: Settings { sole_process: true, ..Settings::from_env(variable)? },
            // They hold the projects' secret files too, so they stay out of a cache that homes may share.
            mirrors: home.path().join("mirrors"),
            local: Some(Local {
                repositories: home.path().join("repositories"),
                databases: Arc::new(Embedded::new(
                    home.path().join("databases"),
                    Toolchain::new(home::cache()?),
                )),
                builder: builder.clone(),
                owner_key,
            }),
        });
        app.start_workers();
        let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
        // Served as it is, a router would be rebuilt for each connection.
        let service = shopwright_app::http::router(app.clone()).into_make_service();
        let http = tokio::spawn(axum::serve(listener, service).into_future());
        home.announce(&ownership, &address)?;
        Ok(Self { app, builder, address, http, _ownership: ownership })
    }

    /// Runs that are under way are taken up again by the next process that opens the home.
    pub(crate) async fn stop(self) {
        self.http.abort();
        self.app.halt().await;
    }
}
