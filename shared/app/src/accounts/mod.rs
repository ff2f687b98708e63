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

use quick_cache::sync::Cache;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use shopwright_protocol::{Error, Result};
use shopwright_storage::Key;
use tokio::sync::OnceCell;

pub(crate) use self::{oidc::Oidc, settings::AccessSettings, users::User};
use crate::App;

/// Whoever runs a local process. They have no record, and may do everything.
pub(crate) const LOCAL_OWNER: &str = "owner";

/// Who last held each credential. It only lets a request's reads start sooner: the store is asked every time.
pub(crate) struct Holders(Cache<Key, String>);

impl Default for Holders {
    fn default() -> Self {
        Self(Cache::new(1024))
    }
}

/// The name of the user whose key or OIDC token this is, and what `look_up` finds for them meanwhile.
/// `look_up` must only read, since it starts before the credential is confirmed.
pub(crate) async fn authenticate<T, F: Future<Output = Result<T>>>(
    app: &App,
    token: &str,
    look_up: impl FnOnce(String) -> F,
) -> Result<(String, T)> {
    // Comparing digests gives away nothing of the key by how long it takes.
    if app.local.as_ref().is_some_and(|local| digest(local.owner_key.expose_secret()) == digest(token)) {
        return Ok((LOCAL_OWNER.into(), look_up(LOCAL_OWNER.into()).await?));
    }
    let is_key = token.starts_with(keys::PREFIX);
    let credential = if is_key { credential_key(&digest(token)) } else { identity_key(app, token).await? };
    let stored = OnceCell::new();
    let holder = async || {
        let holder: &Option<String> = stored.get_or_try_init(|| app.store().read(&credential)).await?;
        holder.clone().ok_or_else(|| if is_key { bad_key() } else { not_signed_up() })
    };
    let name = match app.holders.0.get(&credential) {
        Some(name) => name,
        None => holder().await?,
    };
    let confirm = async {
        let confirmed = holder().await.and_then(|holder| (holder == name).then_some(()).ok_or_else(bad_key));
        match &confirmed {
            Ok(()) => app.holders.0.insert(credential.clone(), name.clone()),
            Err(_) => drop(app.holders.0.remove(&credential)),
        }
        confirmed
    };
    let (confirmed, user, found) = tokio::join!(confirm, User::load(app, &name), look_up(name.clone()));
    confirmed?;
    user?.ensure_not_suspended()?;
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

fn not_signed_up() -> Error {
    Error::forbidden("not_signed_up", "You are signed in, but have no account here.")
        .hint("Send the same token, with your invitation, to POST /v1/signup.")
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
