//! Stripe, as far as setting a shop up needs it: checking a key, and registering the shop's webhook.

use reqwest::{Method, RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use shopwright_protocol::{Error, ErrorKind, Result, text};
use url::Url;

use crate::web;

/// The version that the scaffold's `stripe` package speaks, which decides the form of the events.
const API_VERSION: &str = "2026-12-16.endive";
const EVENTS: [&str; 6] = [
    "checkout.session.completed",
    "checkout.session.async_payment_succeeded",
    "checkout.session.async_payment_failed",
    "checkout.session.expired",
    "charge.refunded",
    "refund.failed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StripeMode {
    Test,
    Live,
}

pub struct Stripe {
    base: Url,
    key: SecretString,
    pub mode: StripeMode,
}

/// Stripe shows the signing secret only as the endpoint is made.
#[derive(Deserialize)]
pub struct NewWebhook {
    pub id: String,
    pub secret: SecretString,
}

impl StripeMode {
    /// `None` for anything but a secret or a restricted key.
    pub fn of(key: &str) -> Option<Self> {
        let rest = key.strip_prefix("sk_").or(key.strip_prefix("rk_"))?;
        match rest.split_once('_').filter(|_| rest.bytes().all(|byte| byte.is_ascii_graphic()))?.0 {
            "test" => Some(Self::Test),
            "live" => Some(Self::Live),
            _ => None,
        }
    }
}

impl Stripe {
    pub const API: &str = "https://api.stripe.com";

    pub fn new(api: &str, key: SecretString) -> Result<Self> {
        let mode = StripeMode::of(key.expose_secret()).ok_or_else(|| {
            Error::invalid("bad_stripe_key", "That is not a secret key of Stripe's.")
                .hint("Copy the one that starts with sk_test_ or sk_live_ from https://dashboard.stripe.com/apikeys.")
        })?;
        Ok(Self { base: web::api_base(api)?, key, mode })
    }

    /// Fails unless the key works, and may manage webhooks.
    pub async fn check(&self) -> Result<()> {
        send::<Value>(self.webhooks(Method::GET, None)?.query(&[("limit", 1)])).await.map(drop)
    }

    /// A second request under the same `attempt` gives the first one's endpoint.
    pub async fn create_webhook(&self, url: &str, attempt: &str) -> Result<NewWebhook> {
        let fields = [("url", url), ("api_version", API_VERSION), ("description", "Made by Shopwright")];
        send(
            self.webhooks(Method::POST, None)?.header("idempotency-key", attempt).form(&with_events(&fields)),
        )
        .await
    }

    /// Points an endpoint at `url`, keeping its secret. `false` if this key's account has no such endpoint.
    pub async fn renew_webhook(&self, id: &str, url: &str) -> Result<bool> {
        let fields = with_events(&[("url", url), ("disabled", "false")]);
        match send::<Value>(self.webhooks(Method::POST, Some(id))?.form(&fields)).await {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
            renewed => renewed.map(|_| true),
        }
    }

    fn webhooks(&self, method: Method, id: Option<&str>) -> Result<RequestBuilder> {
        let path: Vec<_> = ["v1", "webhook_endpoints"].into_iter().chain(id).collect();
        Ok(web::client()?
            .request(method, web::endpoint(&self.base, &path))
            .bearer_auth(self.key.expose_secret()))
    }
}

fn with_events<'a>(fields: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    fields.iter().copied().chain(EVENTS.map(|event| ("enabled_events[]", event))).collect()
}

async fn send<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    let unreachable = |cause: &str| {
        Error::unavailable("stripe_unreachable", format_args!("Stripe did not answer: {cause}."))
            .hint("Try again shortly.")
    };
    let response = request.send().await.map_err(|error| unreachable(&web::cause_of(&error)))?;
    let status = response.status();
    if status.is_success() {
        return response.json().await.map_err(|error| unreachable(&web::cause_of(&error)));
    }
    let body: Value = response.json().await.unwrap_or_default();
    let reason =
        shopwright_checks::secrets::mask(body["error"]["message"].as_str().unwrap_or(status.as_str()));
    let refused = format!("Stripe refused: {}", text::head(&reason, 500));
    Err(match status {
        StatusCode::UNAUTHORIZED => Error::invalid(
            "stripe_denied",
            "Stripe does not accept the key: it is mistyped, expired or revoked.",
        )
        .hint("Run `shopwright connect stripe` with a current one."),
        StatusCode::FORBIDDEN => Error::invalid("stripe_denied", "This Stripe key may not manage webhooks.")
            .hint("Give it write access to Webhook Endpoints, or use the account's secret key."),
        StatusCode::NOT_FOUND => Error::not_found("stripe_not_found", refused),
        _ if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
            unreachable(status.as_str())
        }
        _ => {
            Error::invalid("stripe_refused", refused).hint("Mend that in Stripe's dashboard, then try again.")
        }
    })
}
