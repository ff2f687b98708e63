//! A direct connection: self-hosted Supabase, and the embedded database.

use std::{
    error::Error as _,
    sync::{Arc, LazyLock},
    time::Duration,
};

use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use secrecy::{ExposeSecret, SecretString};
use shopwright_protocol::{Context, Error, Result, host::is_loopback};
use tokio_postgres::{
    Client, Config, NoTls, SimpleQueryMessage, config::Host, config::SslMode, error::SqlState,
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::fault::SqlError;

/// Longer than any statement timeout of ours, so it ends only a wait on a peer that is gone.
const PATIENCE: Duration = Duration::from_secs(90);

pub(super) async fn run(url: &SecretString, script: &str) -> Result<Option<String>> {
    let exchange = async { connect(url.expose_secret()).await?.simple_query(script).await.map_err(explain) };
    let messages = tokio::time::timeout(PATIENCE, exchange)
        .await
        .map_err(|_| unreachable_because("it took too long"))??;
    Ok(messages.iter().rev().find_map(|message| match message {
        SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
        _ => None,
    }))
}

fn parse(url: &str) -> Result<(Config, String)> {
    let config: Config = url.parse().map_err(|_| malformed())?;
    // A connection string can name several hosts, or a socket file. We must know where it leads.
    match (config.get_hosts(), config.get_hostaddrs()) {
        ([Host::Tcp(host)], []) => Ok((config.clone(), host.clone())),
        _ => Err(malformed()),
    }
}

/// Where a connection string leads, with no password in it.
pub(super) fn address(url: &str) -> Result<String> {
    let (config, host) = parse(url)?;
    let host = if host.contains(':') { format!("[{host}]") } else { host };
    Ok(format!("postgres://{host}:{}", config.get_ports().first().unwrap_or(&5432)))
}

fn malformed() -> Error {
    Error::invalid("bad_database_url", "That is not a Postgres connection string with one host.")
        .hint("It looks like postgres://user:password@host:5432/postgres, with signs in the password percent-encoded.")
}

async fn connect(url: &str) -> Result<Client> {
    let (mut config, host) = parse(url)?;
    config.application_name("shopwright").connect_timeout(Duration::from_secs(10));
    if is_loopback(&host) {
        let (client, connection) = config.connect(NoTls).await.map_err(explain)?;
        tokio::spawn(connection);
        return Ok(client);
    }
    // The default would go on in plain text with whoever declines TLS.
    if config.get_ssl_mode() == SslMode::Prefer {
        config.ssl_mode(SslMode::Require);
    }
    let (client, connection) = config.connect(tls()?).await.map_err(explain)?;
    tokio::spawn(connection);
    Ok(client)
}

fn tls() -> Result<MakeRustlsConnect> {
    static TLS: LazyLock<Result<MakeRustlsConnect, rustls::Error>> = LazyLock::new(|| {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        Ok(MakeRustlsConnect::new(builder.with_platform_verifier()?.with_no_client_auth()))
    });
    TLS.clone().context("loading the roots of trust")
}

fn explain(error: tokio_postgres::Error) -> Error {
    let Some(cause) = error.as_db_error() else {
        return unreachable_because(&error.source().map_or_else(|| error.to_string(), ToString::to_string));
    };
    let code = cause.code();
    if code.code().starts_with("28") || *code == SqlState::INVALID_CATALOG_NAME {
        return Error::unauthorized(
            "database_denied",
            format_args!("The database does not let us in: {}", cause.message()),
        )
        .hint("Run `shopwright connect supabase` again, with its current connection string.");
    }
    SqlError::new(code.code(), cause.message()).into()
}

fn unreachable_because(cause: &str) -> Error {
    Error::unavailable("database_unreachable", format_args!("The database cannot be reached: {cause}")).hint(
        "Check that it is running. For a project on supabase.com, connect with an access token instead of a URL.",
    )
}
