//! The two things that git's own protocol cannot do on GitHub: make a repository, and mint a token.

use jiff::Timestamp;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::{Method, Response};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Result};
use url::Url;

use crate::web;

#[derive(Clone, Debug)]
pub struct GitHub {
    api: Url,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Repository {
    pub full_name: String,
    pub clone_url: String,
}

/// A GitHub App's identity.
pub struct GitHubApp {
    id: String,
    key: EncodingKey,
}

/// Good for an hour, on the contents of one repository.
#[derive(Clone, Debug, Deserialize)]
pub struct InstallationToken {
    pub token: SecretString,
    pub expires_at: Timestamp,
}

impl GitHubApp {
    pub fn new(id: &str, private_key_pem: &SecretString) -> Result<Self> {
        let key = EncodingKey::from_rsa_pem(private_key_pem.expose_secret().as_bytes()).map_err(|_| {
            Error::invalid("bad_github_key", "The GitHub App's private key is not an RSA key in PEM form.")
                .hint("Use the whole .pem file from the App's settings page.")
        })?;
        Ok(Self { id: id.to_owned(), key })
    }

    /// Dated a minute back, since GitHub refuses a token from a clock that runs ahead of its own.
    fn jwt(&self) -> Result<SecretString> {
        let now = Timestamp::now().as_second();
        let claims = json!({ "iss": self.id, "iat": now - 60, "exp": now + 8 * 60 });
        let jwt = jsonwebtoken::encode(&Header::new(Algorithm::RS256), &claims, &self.key);
        Ok(jwt.context("signing as the GitHub App")?.into())
    }
}

impl GitHub {
    pub const API: &str = "https://api.github.com";

    /// `api` is [`Self::API`], or an enterprise server's.
    pub fn new(api: &str) -> Result<Self> {
        Ok(Self { api: web::api_base(api)? })
    }

    /// Makes an empty private repository, for the token's user or in an organisation.
    pub async fn create_repository(
        &self,
        token: &SecretString,
        organization: Option<&str>,
        name: &str,
    ) -> Result<Repository> {
        let path =
            organization.map_or(vec!["user", "repos"], |organization| vec!["orgs", organization, "repos"]);
        self.post(token, &path, json!({ "name": name, "private": true, "auto_init": false })).await
    }

    /// The caller must already know that this installation is its user's: the App can mint for any of them.
    pub async fn installation_token(
        &self,
        app: &GitHubApp,
        installation: u64,
        repository: &str,
    ) -> Result<InstallationToken> {
        let path = ["app", "installations", &installation.to_string(), "access_tokens"];
        let scope = json!({ "repositories": [repository], "permissions": { "contents": "write" } });
        self.post(&app.jwt()?, &path, scope).await
    }

    async fn post<T: DeserializeOwned>(&self, token: &SecretString, path: &[&str], body: Value) -> Result<T> {
        let response = web::client()?
            .request(Method::POST, web::endpoint(&self.api, path))
            .bearer_auth(token.expose_secret().trim())
            .header("accept", "application/vnd.github+json")
            .json(&body)
            .send()
            .await
            .map_err(|error| unreachable(&web::cause_of(&error)))?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        response.json().await.map_err(|error| unreachable(&web::cause_of(&error)))
    }
}

fn unreachable(cause: &str) -> Error {
    Error::unavailable("github_unreachable", format!("GitHub did not answer: {cause}."))
        .hint("Try again shortly.")
}

async fn refusal(response: Response) -> Error {
    let status = response.status().as_u16();
    let wait = web::rate_limit_wait(response.headers());
    let body: Value = response.json().await.unwrap_or_default();
    let details = body["errors"].as_array().into_iter().flatten().map(|error| &error["message"]);
    let said: Vec<_> = [&body["message"]].into_iter().chain(details).filter_map(Value::as_str).collect();
    let message = format!("GitHub refused: {}", said.join(" "));
    match status {
        // GitHub also uses 403 for its rate limits.
        403 | 429 if status == 429 || wait.is_some() || message.contains("rate limit") => {
            Error::rate_limited("github_rate_limited", message, wait.unwrap_or(60)).hint("Try again later.")
        }
        401 => Error::invalid("github_denied", message)
            .hint("The token has expired or was revoked. Make a new one."),
        403 | 404 => Error::invalid("github_denied", message)
            .hint("Check the token's permissions, or that the App is still installed on the repository."),
        422 if message.contains("already exists") => Error::conflict("repository_exists", message)
            .hint("Choose another name, or connect that repository."),
        400..500 => Error::invalid("github_refused", message).hint("Check the repository's name."),
        _ => unreachable(&format!("HTTP {status}")),
    }
}
