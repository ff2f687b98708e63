//! Supabase's Management API.

use reqwest::{Method, RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::json;
use shopwright_protocol::{Context, Error, Result, text};
use url::Url;

use super::{Api, fault::SqlError};
use crate::web;

const MAX_ANSWER_BYTES: usize = 128 << 20;
const SQL_ERROR: &str = "ERROR:";

#[derive(Clone, Debug)]
pub struct Management {
    base: Url,
    project: String,
    token: SecretString,
}

#[derive(Deserialize)]
struct Key {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    api_key: Option<String>,
}

impl Management {
    pub const API: &str = "https://api.supabase.com";

    /// `project` is a project's reference, or any address that holds it, as the dashboard's and the API's do.
    pub fn new(api: &str, project: &str, token: SecretString) -> Result<Self> {
        let is_reference =
            |word: &&str| word.len() == 20 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        let project = project.trim().split(['/', '.', '?', '#']).find(is_reference).ok_or_else(|| {
            Error::invalid("bad_supabase_project", "That does not name a Supabase project.")
                .hint("Give its address in the dashboard, or its reference: the 20 letters in that address.")
        })?;
        Ok(Self { base: web::api_base(api)?, project: project.into(), token })
    }

    pub fn project(&self) -> &str {
        &self.project
    }

    /// The project's own address and keys. Where it has both generations of keys, the newer.
    pub async fn api(&self) -> Result<Api> {
        let keys: Vec<Key> =
            self.send(self.request(Method::GET, &["api-keys"])?.query(&[("reveal", true)])).await?;
        let find = |kind: &str, legacy_name: &str| {
            let current = keys.iter().filter(|key| key.kind.as_deref() == Some(kind));
            let legacy = keys.iter().filter(|key| key.name == legacy_name);
            current.chain(legacy).find_map(|key| key.api_key.clone()).ok_or_else(|| {
                Error::invalid("no_api_key", format_args!("The Supabase project has no {kind} key."))
                    .hint("Create one under Project Settings, API Keys, and connect again.")
            })
        };
        Ok(Api {
            url: format!("https://{}.supabase.co", self.project),
            publishable_key: find("publishable", "anon")?,
            secret_key: find("secret", "service_role")?.into(),
        })
    }

    /// Has sign-in links lead to the site at `url`. Addresses that were allowed before stay so.
    pub async fn send_sign_ins_to(&self, url: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Auth {
            uri_allow_list: Option<String>,
        }
        let Auth { uri_allow_list } = self.send(self.request(Method::GET, &["config", "auth"])?).await?;
        let (listed, pages) = (uri_allow_list.unwrap_or_default(), format!("{url}/**"));
        let others = listed.split(',').filter(|other| !other.is_empty() && *other != pages);
        let allowed = others.chain([pages.as_str()]).collect::<Vec<_>>().join(",");
        let change = json!({"site_url": url, "uri_allow_list": allowed});
        self.send::<IgnoredAny>(self.request(Method::PATCH, &["config", "auth"])?.json(&change))
            .await
            .map(drop)
    }

    pub(super) async fn check(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Project {
            status: String,
        }
        let Project { status } = self.send(self.request(Method::GET, &[])?).await?;
        let state = format!("The Supabase project {} is", self.project);
        match status.as_str() {
            "ACTIVE_HEALTHY" | "ACTIVE_UNHEALTHY" | "UNKNOWN" => Ok(()),
            "INACTIVE" | "PAUSING" | "GOING_DOWN" | "RESTORE_FAILED" => {
                Err(Error::conflict("database_paused", format_args!("{state} paused.")).hint(format_args!(
                    "Restore it at https://supabase.com/dashboard/project/{}, then try again.",
                    self.project
                )))
            }
            other => Err(Error::conflict("database_not_ready", format_args!("{state} not ready: {other}."))
                .hint("Look at it in Supabase's dashboard, and try again in a few minutes.")),
        }
    }

    pub(super) async fn run(&self, script: &str) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Row {
            value: Option<String>,
        }
        let request = self.request(Method::POST, &["database", "query"])?.json(&json!({ "query": script }));
        Ok(self.send::<Vec<Row>>(request).await?.pop().and_then(|row| row.value))
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder> {
        let url = web::endpoint(&self.base, &[&["v1", "projects", &self.project], path].concat());
        Ok(web::client()?.request(method, url).bearer_auth(self.token.expose_secret()))
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = request.send().await.map_err(|error| unreachable_because(&web::cause_of(&error)))?;
        let status = response.status();
        let reset = response
            .headers()
            .get("x-ratelimit-reset")
            .and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        let body = web::read_body(response, MAX_ANSWER_BYTES).await;
        let body = body.map_err(|error| unreachable_because(&web::cause_of(&error)))?.ok_or_else(|| {
            Error::too_large(
                "answer_too_large",
                format_args!("Supabase's answer is over {} MB.", MAX_ANSWER_BYTES >> 20),
            )
            .hint("Connect with the database's own address instead.")
        })?;
        if status.is_success() {
            return serde_json::from_slice(&body).context("reading Supabase's answer");
        }
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
        let message = body["message"].as_str().unwrap_or_default();
        Err(match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => Error::unauthorized(
                "database_denied",
                format_args!("Supabase does not let this access token reach the project {} ({status}).", self.project),
            )
            .hint("Make a token at https://supabase.com/dashboard/account/tokens, and run `shopwright connect supabase` again."),
            // The header's unit differs between versions of the docs. The window is a minute in all of them.
            StatusCode::TOO_MANY_REQUESTS => {
                Error::rate_limited("database_busy", "Supabase asks us to slow down.", reset.unwrap_or(60).clamp(1, 60))
                    .hint("Try again in a minute.")
            }
            _ => match message.split_once(SQL_ERROR).and_then(|(_, rest)| rest.split_once(": ")) {
                Some((code, rest)) => SqlError::new(code.trim(), rest.lines().next().unwrap_or_default()).into(),
                None if status.is_server_error() => unreachable_because(status.as_str()),
                None => Error::invalid("database_refused", format_args!("Supabase answered {status}: {}", text::head(message, 300)))
                    .hint("Look at the project in Supabase's dashboard."),
            },
        })
    }
}

fn unreachable_because(cause: &str) -> Error {
    Error::unavailable("database_unreachable", format_args!("Supabase cannot be reached: {cause}"))
        .hint("Try again in a moment. https://status.supabase.com says whether it is down.")
}
