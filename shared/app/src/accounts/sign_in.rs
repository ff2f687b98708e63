//! A browser's way to an OIDC token: the authorization code flow with PKCE, as a client with no secret.

use std::{fmt::Display, time::Duration};

use reqwest::{Client, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use shopwright_protocol::{Error, Result};
use url::Url;
use utoipa::ToSchema;

use super::oidc::Provider;
use crate::App;

const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Deserialize, ToSchema)]
pub(crate) struct Authorization {
    redirect_uri: String,
    state: String,
    /// The SHA-256 of the verifier, in base64url.
    challenge: String,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = CodeGrant)]
pub(crate) struct Grant {
    redirect_uri: String,
    code: String,
    verifier: String,
}

#[derive(Deserialize)]
struct Endpoints {
    authorization_endpoint: String,
    token_endpoint: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum TokenAnswer {
    Granted { id_token: String },
    Refused { error: String },
}

impl Authorization {
    pub(crate) async fn page(&self, app: &App) -> Result<Url> {
        let (provider, _, endpoints) = discover(app).await?;
        let query = [
            ("response_type", "code"),
            ("scope", "openid"),
            ("client_id", &provider.audience),
            ("redirect_uri", &self.redirect_uri),
            ("state", &self.state),
            ("code_challenge", &self.challenge),
            ("code_challenge_method", "S256"),
        ];
        Url::parse_with_params(&endpoints.authorization_endpoint, query).map_err(unavailable)
    }
}

impl Grant {
    pub(crate) async fn redeem(&self, app: &App) -> Result<String> {
        let (provider, client, endpoints) = discover(app).await?;
        let fields = [
            ("grant_type", "authorization_code"),
            ("client_id", &provider.audience),
            ("redirect_uri", &self.redirect_uri),
            ("code", &self.code),
            ("code_verifier", &self.verifier),
        ];
        match ask(client.post(endpoints.token_endpoint).form(&fields)).await? {
            TokenAnswer::Granted { id_token } => Ok(id_token),
            TokenAnswer::Refused { error } => Err(Error::unauthorized(
                "sign_in_failed",
                format_args!("The provider refused: {error}."),
            )
            .hint("Sign in again. If it lasts, the operator should check that the client needs no secret.")),
        }
    }
}

async fn discover(app: &App) -> Result<(&Provider, Client, Endpoints)> {
    let provider = app.settings.access.oidc.as_ref().ok_or_else(|| {
        Error::not_found("no_oidc", "This server has no sign-in provider.").hint("Sign in with a key.")
    })?;
    let client = Client::builder().timeout(PATIENCE).build().map_err(unavailable)?;
    let issuer = provider.issuer.trim_end_matches('/');
    let endpoints = ask(client.get(format!("{issuer}/.well-known/openid-configuration"))).await?;
    Ok((provider, client, endpoints))
}

async fn ask<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    request.send().await.map_err(unavailable)?.json().await.map_err(unavailable)
}

fn unavailable(cause: impl Display) -> Error {
    Error::unavailable(
        "oidc_unavailable",
        format_args!("The sign-in provider does not answer as it should: {cause}"),
    )
    .hint("Try again. If it lasts, the operator should check SHOPWRIGHT_OIDC_ISSUER.")
}
