//! Loads one page of the site under test, and tells whether it rendered.

use std::{net::SocketAddr, sync::LazyLock, time::Duration};

use regex::Regex;
use reqwest::{Client, Url, header, redirect};
use shopwright_protocol::{Context, Result};

use crate::report::pattern;

const PAGE_TIME: Duration = Duration::from_secs(60);
const MAX_BODY_BYTES: usize = 16 << 20;
const MAX_REDIRECTS: usize = 8;
/// What Next throws to redirect, to answer 404, or to leave a part to the browser.
const HEALTHY_DIGESTS: [&str; 5] = [
    "$undefined",
    "NEXT_REDIRECT",
    "NEXT_HTTP_ERROR_FALLBACK",
    "NEXT_NOT_FOUND",
    "BAILOUT_TO_CLIENT_SIDE_RENDERING",
];

/// An error in React's data, on a boundary in the HTML, and in the script that fails a boundary later.
static DIGEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?::E\{\\"digest\\":\\"|<template data-dgst="|\$RX\("[^"]*",")([^"\\]*)"#));
static LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:<a [^>]*href="|<loc>https?://[^/<]+)(/[^/"<?\#][^"<?\#]*)"#));

#[derive(Debug, Default)]
pub(super) struct Visit {
    /// How it failed, if it did.
    pub(super) symptom: Option<String>,
    /// The site's own addresses that it links to.
    pub(super) links: Vec<String>,
}

impl Visit {
    fn failed(symptom: impl Into<String>) -> Self {
        Self { symptom: Some(symptom.into()), ..Self::default() }
    }
}

pub(super) struct Visitor {
    client: Client,
    /// The site's origin and base path.
    root: String,
    base_path: String,
    admin_cookie: Option<String>,
}

impl Visitor {
    pub(super) fn new(site: SocketAddr, base_path: &str, admin_cookie: Option<String>) -> Result<Self> {
        // No certificate is ever needed, and reading the machine's would cost more than a page.
        let client = Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .redirect(redirect::Policy::none())
            .timeout(PAGE_TIME);
        let client = client.build().context("making an HTTP client")?;
        Ok(Self { client, root: format!("http://{site}/"), base_path: base_path.into(), admin_cookie })
    }

    pub(super) async fn visit(&self, address: &str) -> Visit {
        match self.follow(address).await {
            Ok(visit) => visit,
            Err(error) if error.is_timeout() => Visit::failed("did not finish within a minute"),
            Err(_) => Visit::failed("broke off"),
        }
    }

    async fn follow(&self, address: &str) -> reqwest::Result<Visit> {
        let cookie = self.admin_cookie.as_ref().filter(|_| address.starts_with("/admin"));
        let mut path = format!("{}{address}", self.base_path);
        for _ in 0..MAX_REDIRECTS {
            // Only the path ever comes from the site, so no request can go anywhere else.
            let mut request = self.client.get(format!("{}{}", self.root, path.trim_start_matches('/')));
            if let Some(cookie) = cookie {
                request = request.header(header::COOKIE, cookie);
            }
            let mut response = request.send().await?;
            if response.status().is_redirection() {
                // A redirect that sets a cookie may rightly repeat for a visitor who keeps none.
                let sets_cookie = response.headers().contains_key(header::SET_COOKIE);
                let location = response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
                match location.and_then(|location| own_path(response.url(), location)) {
                    Some(next) if !(sets_cookie && next == path) => path = next,
                    _ => return Ok(Visit::default()),
                }
                continue;
            }
            let mut body = Vec::new();
            while body.len() < MAX_BODY_BYTES
                && let Some(chunk) = response.chunk().await?
            {
                body.extend_from_slice(&chunk);
            }
            return Ok(self.judge(response.status().as_u16(), &String::from_utf8_lossy(&body)));
        }
        Ok(Visit::failed("redirects in a loop"))
    }

    fn judge(&self, status: u16, body: &str) -> Visit {
        if status >= 500 {
            return Visit::failed(format!("answered {status}"));
        }
        // Under a `loading.tsx` the status has been sent before the page throws.
        if has_error_digest(body) {
            return Visit::failed("threw while rendering");
        }
        let links =
            LINK.captures_iter(body).filter_map(|link| Some(link[1].strip_prefix(&self.base_path)?.into()));
        Visit { symptom: None, links: links.collect() }
    }
}

fn own_path(from: &Url, location: &str) -> Option<String> {
    let to =
        from.join(location).ok().filter(|to| matches!(to.host_str(), Some("127.0.0.1" | "localhost")))?;
    Some(to.query().map_or_else(|| to.path().into(), |query| format!("{}?{query}", to.path())))
}

/// Whether a page that Next.js rendered shows that something in it threw.
pub fn has_error_digest(body: &str) -> bool {
    let is_healthy =
        |digest: &str| digest.is_empty() || HEALTHY_DIGESTS.iter().any(|start| digest.starts_with(start));
    DIGEST.captures_iter(body).any(|found| !is_healthy(&found[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_thrown_error_counts_as_a_digest() {
        for body in
            [r#"5:E{\"digest\":\"271828\"}"#, r#"<template data-dgst="31@E1">"#, r#"$RX("B:0","1414")"#]
        {
            assert!(has_error_digest(body), "{body}");
        }
        let healthy = [
            r#"5:E{\"digest\":\"NEXT_REDIRECT;replace;/cart;307;\"}"#,
            r#"<template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING">"#,
            r#"$RX("B:0","NEXT_HTTP_ERROR_FALLBACK;404")"#,
            r#"{\"newsletter\":{\"digest\":\"weekly\"}}"#,
        ];
        for body in healthy {
            assert!(!has_error_digest(body), "{body}");
        }
    }
}
