use std::{
    io::IsTerminal,
    net::{Ipv4Addr, SocketAddr, SocketAddrV4},
    process::ExitCode,
};

use shopwright_models::Models;
use shopwright_protocol::{Context, Error, Result};
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    home::{Address, Home},
    server::Server,
    variable,
};

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 4700));

/// Run the API, the workers and the studio in one process (the default)
#[derive(clap::Args)]
pub(crate) struct Serve {
    #[arg(long, default_value_t = DEFAULT_ADDRESS)]
    listen: SocketAddr,
}

impl Default for Serve {
    fn default() -> Self {
        Self { listen: DEFAULT_ADDRESS }
    }
}

impl Serve {
    pub(super) async fn run(self) -> Result<ExitCode> {
        let home = Home::open()?;
        let ownership = home.try_own()?.ok_or_else(|| {
            let place =
                home.owner_address().map(|address| format!(" at {}", address.url)).unwrap_or_default();
            Error::conflict(
                "home_busy",
                format_args!("Shopwright is already using {}{place}.", home.path().display()),
            )
            .hint("Use that one, end it first, or set SHOPWRIGHT_HOME to another folder.")
        })?;
        let listen_for = |kind| signal(kind).context("listening for signals");
        let (mut interrupt, mut terminate) =
            (listen_for(SignalKind::interrupt())?, listen_for(SignalKind::terminate())?);
        let server = Server::start(&home, ownership, self.listen).await?;

        server.app.open_sites().await?;
        server.app.start_clock();

        let Address { url, key } = &server.address;
        eprintln!("Shopwright is listening on {url}");
        match variable("SHOPWRIGHT_API_KEY") {
            Some(_) => eprintln!("Open it, and sign in with the key in SHOPWRIGHT_API_KEY."),
            // A log must not get the key.
            None if std::io::stderr().is_terminal() => eprintln!("Open the studio: {url}#key={key}"),
            None => eprintln!("Open it, and sign in with the key in {}", home.key_file().display()),
        }
        if let Err(error) = Models::from_env(variable) {
            eprintln!("Chat is off. {error}");
        }
        // The owner's first shop need not wait for installs. If they fail here, its check says why.
        let prepare = async {
            _ = server.builder.prepare().await;
            std::future::pending().await
        };
        tokio::select! {
            () = prepare => {}
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        server.stop().await;
        Ok(ExitCode::SUCCESS)
    }
}
