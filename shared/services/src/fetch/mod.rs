//! Fetches a URL that someone else chose, and never from a private address.

mod address;
mod guard;

use std::{
    net::SocketAddr,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

pub use address::is_public;
use bytes::Bytes;
use guard::{Blocked, Guard};
pub use guard::{Resolver, SystemResolver};
use reqwest::{
    Client,
    header::{CONTENT_TYPE, HeaderMap, LOCATION},
};
use serde::Serialize;
use shopwright_protocol::{Error, Result, text};
use url::{Host, Url};

use crate::web;

const MAX_REDIRECTS: usize = 5;

/// Cheap to make and to clone: its HTTP client starts on first use.
#[derive(Clone)]
pub struct Fetcher {
    guard: Guard,
    timeout: Duration,
    client: Arc<OnceLock<reqwest::Result<Client>>>,
}

#[derive(Clone, Debug)]
pub struct Fetched {
    /// Where the last redirect led.
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub elapsed: Duration,
}

impl Fetched {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Such as `text/html`, without its parameters; empty when the server named none.
    pub fn media_type(&self) -> String {
        let header = self.header(CONTENT_TYPE.as_str()).unwrap_or_default();
        header.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

impl Default for Fetcher {
    fn default() -> Self {
        let guard = Guard { resolver: Arc::new(SystemResolver), trusted: Arc::new(|_| false) };
        Self { guard, timeout: Duration::from_secs(20), client: Arc::default() }
    }
}

impl Fetcher {
    #[must_use]
    pub fn with_resolver(self, resolver: impl Resolver + 'static) -> Self {
        Self { guard: Guard { resolver: Arc::new(resolver), ..self.guard }, client: Arc::default(), ..self }
    }

    /// Also allows the private sockets that `trusted` accepts, such as that of a site which we serve ourselves.
    #[must_use]
    pub fn trusting(self, trusted: impl Fn(SocketAddr) -> bool + Send + Sync + 'static) -> Self {
        Self { guard: Guard { trusted: Arc::new(trusted), ..self.guard }, client: Arc::default(), ..self }
    }

    /// The time for a whole fetch, with its redirects and its body.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// A successful answer of at most `max_bytes`.
    pub async fn get(&self, url: &str, max_bytes: usize) -> Result<Fetched> {
        let fetched = self.visit(url, max_bytes).await?;
        if !fetched.is_success() {
            return Err(Error::invalid(
                "fetch_failed",
                format!("{} answered HTTP {}.", fetched.url, fetched.status),
            )
            .hint("Check that the address opens in a private browser window."));
        }
        Ok(fetched)
    }

    /// Like [`get`](Self::get), but any status is an answer.
    pub async fn visit(&self, url: &str, max_bytes: usize) -> Result<Fetched> {
        let url = parse(url)?;
        let followed = tokio::time::timeout(self.timeout, self.follow(url.clone(), max_bytes)).await;
        followed.unwrap_or_else(|_| Err(unreachable(&url, "it took too long")))
    }

    /// Sends a JSON document, follows no redirect, and gives the status.
    pub async fn post(&self, url: &str, body: &impl Serialize) -> Result<u16> {
        let url = parse(url)?;
        self.check_literal(&url)?;
        let sent = self.client()?.post(url.clone()).json(body).timeout(self.timeout).send().await;
        Ok(sent.map_err(|error| failed(&url, &error))?.status().as_u16())
    }

    /// Refuses a URL whose host is private now. For a caller that connects by other means, which must
    /// check before each use, since the name's answer can change.
    pub async fn ensure_public(&self, url: &str) -> Result<()> {
        let url = Url::parse(url).map_err(|_| bad_url(url))?;
        match url.host() {
            Some(Host::Domain(name)) => {
                self.guard.addresses(name).await.map(drop).map_err(|reason| blocked(&url, reason))
            }
            Some(_) => self.check_literal(&url),
            None => Err(bad_url(url.as_str())),
        }
    }

    fn client(&self) -> Result<&Client> {
        // A proxy would look the name up itself, out of the guard's sight.
        let client =
            self.client.get_or_init(|| web::builder().no_proxy().dns_resolver(self.guard.clone()).build());
        client.as_ref().map_err(web::cannot_start)
    }

    async fn follow(&self, mut url: Url, max_bytes: usize) -> Result<Fetched> {
        let (client, started) = (self.client()?, Instant::now());
        for _ in 0..=MAX_REDIRECTS {
            self.check_literal(&url)?;
            let response = client.get(url.clone()).send().await.map_err(|error| failed(&url, &error))?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            if let Some(location) = location {
                let location = String::from_utf8_lossy(location.as_bytes());
                url = parse(url.join(&location).map_err(|_| bad_url(&location))?.as_str())?;
                continue;
            }
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let Some(body) =
                web::read_body(response, max_bytes).await.map_err(|error| failed(&url, &error))?
            else {
                let message = format!("{url} is larger than {} KB.", max_bytes.div_ceil(1024));
                return Err(Error::too_large("fetch_too_large", message).hint("Use a smaller file."));
            };
            return Ok(Fetched { url, status, headers, body, elapsed: started.elapsed() });
        }
        Err(Error::invalid("fetch_failed", format!("{url} redirects more than {MAX_REDIRECTS} times."))
            .hint("Give the address at which the page ends up."))
    }

    /// An address written in the URL never reaches the resolver.
    fn check_literal(&self, url: &Url) -> Result<()> {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            _ => return Ok(()),
        };
        if self.guard.allows(SocketAddr::new(address, url.port_or_known_default().unwrap_or(0))) {
            return Ok(());
        }
        Err(blocked(url, Blocked::Private))
    }
}

/// People leave the scheme out.
fn parse(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let url = if typed.contains("://") { Url::parse(typed) } else { Url::parse(&format!("https://{typed}")) };
    let usable = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
    };
    url.ok().filter(usable).ok_or_else(|| bad_url(typed))
}

fn bad_url(typed: &str) -> Error {
    let shown = text::head(typed.rsplit('@').next().unwrap_or(typed), 200);
    Error::invalid("bad_url", format!("{shown:?} is not a web address that can be fetched."))
        .hint("Give an http:// or https:// address, with no user name or password.")
}

fn blocked(url: &Url, reason: Blocked) -> Error {
    let message = format!("{} {reason}.", url.host_str().unwrap_or_default());
    match reason {
        Blocked::Private => {
            Error::invalid("private_address", message).hint("Use an address on the public internet.")
        }
        Blocked::Unknown => {
            Error::invalid("unknown_host", message).hint("Check the spelling of the address.")
        }
    }
}

fn unreachable(url: &Url, cause: &str) -> Error {
    Error::unavailable("fetch_failed", format!("{url} could not be fetched: {cause}."))
        .hint("Check that the address opens in a browser, then try again.")
}

fn failed(url: &Url, error: &reqwest::Error) -> Error {
    match web::root_cause(error).downcast_ref() {
        Some(reason) => blocked(url, *reason),
        None => unreachable(url, &web::cause_of(error)),
    }
}
