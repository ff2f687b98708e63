//! Requests to Netlify's API, and its refusals in plain words.

use reqwest::{Method, RequestBuilder, Response};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use shopwright_protocol::{Error, Result, text};
use url::Url;

use crate::web;

#[derive(Clone, Debug)]
pub struct Netlify {
    base: Url,
    token: SecretString,
}

impl Netlify {
    pub const API: &str = "https://api.netlify.com/api/v1";

    pub fn new(api: &str, token: SecretString) -> Result<Self> {
        Ok(Self { base: web::api_base(api)?, token })
    }

    /// Whether this is an emulator on this machine, whose sites are then here too.
    pub fn is_local(api: &str) -> bool {
        Url::parse(api).is_ok_and(|api| web::is_loopback(&api))
    }

    pub(super) fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder> {
        let request = web::client()?.request(method, web::endpoint(&self.base, path));
        Ok(request.bearer_auth(self.token.expose_secret().trim()))
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.send(self.request(Method::GET, path)?).await
    }

    pub(super) async fn post<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.send(self.request(Method::POST, path)?).await
    }

    /// One attempt. A request that timed out may have worked, and only its caller knows how to look.
    pub(super) async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = request.send().await.map_err(|error| unreachable(&web::cause_of(&error)))?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        response.json().await.map_err(|error| unreachable(&web::cause_of(&error)))
    }
}

pub(super) fn unreachable(cause: &str) -> Error {
    Error::unavailable("netlify_unreachable", format!("Netlify did not answer: {cause}."))
        .hint("Try again shortly.")
}

pub(super) fn refused(reason: &str) -> Error {
    let hint = match reason.to_lowercase() {
        said if said.contains("credit") => {
            "Add credits to the team at Netlify, or wait for its next billing period."
        }
        said if said.contains("vulnerab") || said.contains("cve-") => {
            "Ask for Next.js to be upgraded, then try again."
        }
        _ => "Mend that at Netlify, then try again.",
    };
    Error::invalid("netlify_refused", format!("Netlify refused: {reason}")).hint(hint)
}

async fn refusal(response: Response) -> Error {
    let status = response.status().as_u16();
    let wait = web::rate_limit_wait(response.headers());
    let reason =
        reason_in(&response.text().await.unwrap_or_default()).unwrap_or_else(|| format!("HTTP {status}"));
    match status {
        401 => Error::invalid("netlify_denied", "Netlify refused the token: it has expired or was revoked.")
            .hint("Run `shopwright connect netlify` with a new one."),
        404 => Error::not_found("netlify_not_found", "Netlify no longer has that site or deploy.")
            .hint("Run `shopwright connect netlify` again."),
        429 => Error::rate_limited(
            "netlify_rate_limited",
            "Netlify's rate limit was reached.",
            wait.unwrap_or(60),
        )
        .hint("It allows 3 deploys a minute and 100 a day. Try again later."),
        408 | 500.. => unreachable(&reason),
        _ => refused(&reason),
    }
}

/// Netlify's errors are `{message}`, `{error}`, `{errors: {field: [..]}}`, or plain text.
fn reason_in(body: &str) -> Option<String> {
    let reason = match serde_json::from_str::<Value>(body) {
        Ok(json) => {
            let said = ["message", "error", "errors"].iter().find_map(|field| json.get(field))?;
            said.as_str().map_or_else(|| said.to_string(), str::to_owned)
        }
        Err(_) if body.trim().is_empty() || body.trim_start().starts_with('<') => return None,
        Err(_) => body.trim().to_owned(),
    };
    Some(text::head(&shopwright_checks::secrets::mask(&reason), 1000).to_owned())
}
