//! Who may use this server, and how they prove it.
//!
//! | Key | Holds |
//! |---|---|
//! | `users` NAME | the user |
//! | `user#NAME` `key#ID` | a key's label, for its holder to list and revoke |
//! | `credential#DIGEST` | whose key or OIDC identity that is |
//! | `invitation#DIGEST` | an invitation that has not been used |
//!
//! Keys and invitations are 256 random bits, so a plain SHA-256 of each is safe to store.

pub(crate) mod invitations;
pub(crate) mod keys;
mod oidc;
mod settings;
pub(crate) mod sign_in;
mod users;

use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use shopwright_protocol::{Error, Result};
use shopwright_storage::Key;

pub(crate) use self::{oidc::Oidc, settings::AccessSettings, users::User};
use crate::App;

/// Whoever runs a local process. They have no record, and may do everything.
pub(crate) const LOCAL_OWNER: &str = "owner";

/// The name of the user whose key or OIDC token this is, and what `look_up` finds for them meanwhile.
pub(crate) async fn authenticate<T, F: Future<Output = Result<T>>>(
    app: &App,
    token: &str,
    look_up: impl FnOnce(String) -> F,
) -> Result<(String, T)> {
    // Comparing digests gives away nothing of the key by how long it takes.
    if app.local.as_ref().is_some_and(|local| digest(local.owner_key.expose_secret()) == digest(token)) {
        return Ok((LOCAL_OWNER.into(), look_up(LOCAL_OWNER.into()).await?));
    }
    let name: String = if token.starts_with(keys::PREFIX) {
        app.store().read(&credential_key(&digest(token))).await?.ok_or_else(bad_key)?
    } else {
        app.store().read(&identity_key(app, token).await?).await?.ok_or_else(|| {
            Error::forbidden("not_signed_up", "You are signed in, but have no account here.")
                .hint("Send the same token, with your invitation, to POST /v1/signup.")
        })?
    };
    let (user, found) = tokio::join!(User::load(app, &name), look_up(name.clone()));
    if user?.suspended {
        return Err(Error::forbidden("suspended", "This account is suspended.")
            .hint("Ask whoever runs this server. Your projects are kept."));
    }
    Ok((name, found?))
}

/// Where the account of a valid OIDC token's subject is named.
async fn identity_key(app: &App, token: &str) -> Result<Key> {
    let identity = app.oidc.as_ref().ok_or_else(bad_key)?.identify(token).await?;
    Ok(credential_key(&digest(&identity)))
}

pub(crate) fn bad_key() -> Error {
    Error::unauthorized("bad_key", "The API key is missing, wrong or revoked.")
        .hint("Send `Authorization: Bearer KEY`. `shopwright serve` says where the local key is.")
}

fn credential_key(digest: &str) -> Key {
    Key::new(format!("credential#{digest}"), "user")
}

fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

fn new_secret(prefix: &str) -> String {
    format!("{prefix}{}", hex::encode(rand::random::<[u8; 32]>()))
}
