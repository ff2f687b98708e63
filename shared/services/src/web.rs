//! What every HTTP client in this crate shares.

use std::{sync::LazyLock, time::Duration};

use bytes::{Bytes, BytesMut};
use jiff::Timestamp;
use reqwest::{Client, ClientBuilder, Response, header::HeaderMap, redirect::Policy};
use shopwright_protocol::{Error, Result};
use url::Url;

/// Redirects are never followed blindly: each caller decides where its credentials may go.
pub(crate) fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("shopwright/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        .connect_timeout(Duration::from_secs(10))
        .timeout(Duration::from_secs(60))
}

/// One client for the process, because loading the roots of trust is slow and connections are worth keeping.
pub(crate) fn client() -> Result<&'static Client> {
    static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| builder().build());
    CLIENT.as_ref().map_err(cannot_start)
}

pub(crate) fn cannot_start(error: &reqwest::Error) -> Error {
    Error::internal(format!("The HTTP client could not start: {}", cause_of(error)))
        .hint("Install this system's CA certificates.")
}

/// The body, or `None` as soon as it proves longer than `limit`.
pub(crate) async fn read_body(mut response: Response, limit: usize) -> reqwest::Result<Option<Bytes>> {
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Ok(None);
    }
    let mut body = BytesMut::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body.freeze()))
}

/// The innermost error, such as "Connection refused": the outer ones only repeat the URL.
pub(crate) fn root_cause(error: &reqwest::Error) -> &(dyn std::error::Error + 'static) {
    let outermost: &(dyn std::error::Error + 'static) = error;
    std::iter::successors(Some(outermost), |error| error.source()).last().unwrap_or(outermost)
}

pub(crate) fn cause_of(error: &reqwest::Error) -> String {
    if error.is_timeout() { "it took too long".to_owned() } else { root_cause(error).to_string() }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(shopwright_protocol::host::is_loopback)
}

/// The root of an API that is sent tokens.
pub(crate) fn api_base(address: &str) -> Result<Url> {
    let private = |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
    Url::parse(address).ok().filter(private).ok_or_else(|| {
        Error::invalid("bad_url", format!("{address:?} is not an API's address."))
            .hint("Give an https:// URL.")
    })
}

/// Each segment is escaped, so that no name can reach another endpoint.
pub(crate) fn endpoint(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

/// The seconds until a rate limit lifts, when the headers say that one was hit.
pub(crate) fn rate_limit_wait(headers: &HeaderMap) -> Option<u32> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<i64>().ok();
    let until_reset = || match number("x-ratelimit-remaining")? {
        0 => Some(number("x-ratelimit-reset")?.saturating_sub(Timestamp::now().as_second())),
        _ => None,
    };
    number("retry-after").or_else(until_reset)?.clamp(1, 3600).try_into().ok()
}
