//! Tokens signed by one OpenID Connect provider, such as Cognito or Supabase Auth.

use std::time::{Duration, Instant};

use jsonwebtoken::{
    AlgorithmFamily, DecodingKey, Validation,
    errors::ErrorKind,
    jwk::{Jwk, JwkSet},
};
use serde::Deserialize;
use serde_json::Value;
use shopwright_protocol::{Error, Result};
use shopwright_services::fetch::Fetcher;
use tokio::sync::Mutex;

use super::bad_key;

/// A key that the provider has withdrawn is trusted no longer than this.
const KEYS_LAST: Duration = Duration::from_secs(600);
/// Tokens that name unknown keys cannot make us ask the provider more often than this.
const REFETCH_PAUSE: Duration = Duration::from_secs(2);
const MAX_KEYS_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug)]
pub(crate) struct Provider {
    pub(super) issuer: String,
    pub(super) audience: String,
    pub(super) keys_url: String,
}

pub(crate) struct Oidc {
    provider: Provider,
    fetcher: Fetcher,
    keys: Mutex<Option<(Instant, JwkSet)>>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    aud: Option<Value>,
    /// Cognito's access tokens have this in place of `aud`.
    client_id: Option<String>,
    /// Supabase Auth gives tokens to visitors who have not signed in.
    #[serde(default)]
    is_anonymous: bool,
}

impl Oidc {
    pub(crate) fn new(provider: Provider) -> Self {
        // The operator chose this address, so it may be a private one.
        Self { provider, fetcher: Fetcher::default().trusting(|_| true), keys: Mutex::default() }
    }

    /// The issuer and subject of a valid token.
    pub(super) async fn identify(&self, token: &str) -> Result<String> {
        let Provider { issuer, audience, .. } = &self.provider;
        let key_id =
            jsonwebtoken::decode_header(token).ok().and_then(|header| header.kid).ok_or_else(bad_key)?;
        let key = DecodingKey::from_jwk(&self.key(&key_id).await?).ok();
        // Anyone could sign with a shared secret that is published.
        let key = key.filter(|key| key.family() != AlgorithmFamily::Hmac);
        let key = key.ok_or_else(|| refused("is signed with a kind of key that is not accepted"))?;

        let mut validation = Validation::new_for_family(key.family());
        validation.validate_nbf = true;
        validation.set_issuer(&[issuer]);
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "iss", "sub"]);
        let decoded = jsonwebtoken::decode::<Claims>(token, &key, &validation);
        let claims = decoded.map_err(|fault| refused(describe(fault.kind())))?.claims;
        if claims.aud.is_none() && claims.client_id.as_ref() != Some(audience) {
            return Err(refused(describe(&ErrorKind::InvalidAudience)));
        }
        if claims.is_anonymous {
            return Err(refused("is an anonymous visitor's"));
        }
        Ok(format!("{issuer} {}", claims.sub))
    }

    async fn key(&self, id: &str) -> Result<Jwk> {
        let mut keys = self.keys.lock().await;
        let will_do = |(fetched, set): &(Instant, JwkSet)| {
            fetched.elapsed() < if set.find(id).is_some() { KEYS_LAST } else { REFETCH_PAUSE }
        };
        if !keys.as_ref().is_some_and(will_do) {
            *keys = Some((Instant::now(), self.fetch_keys().await?));
        }
        let key = keys.as_ref().and_then(|(_, set)| set.find(id));
        key.cloned().ok_or_else(|| refused("is signed with a key that the provider does not list"))
    }

    async fn fetch_keys(&self) -> Result<JwkSet> {
        let unavailable = |cause: &dyn std::fmt::Display| {
            Error::unavailable(
                "oidc_unavailable",
                format_args!("The sign-in provider's keys cannot be read: {cause}"),
            )
            .hint("Try again. If it lasts, the operator should check SHOPWRIGHT_OIDC_JWKS.")
        };
        let fetched = self.fetcher.get(&self.provider.keys_url, MAX_KEYS_BYTES).await;
        let body = fetched.map_err(|error| unavailable(&error.message))?.body;
        serde_json::from_slice(&body).map_err(|fault| unavailable(&fault))
    }
}

fn describe(fault: &ErrorKind) -> &'static str {
    match fault {
        ErrorKind::ExpiredSignature => "has expired",
        ErrorKind::InvalidIssuer => "is from another issuer",
        ErrorKind::InvalidAudience => "is meant for another application",
        _ => "is not valid",
    }
}

fn refused(fault: &str) -> Error {
    Error::unauthorized("bad_token", format_args!("The token {fault}.")).hint("Sign in again.")
}
