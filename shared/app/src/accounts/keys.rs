//! API keys. Only their digests are stored.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result};
use shopwright_storage::{Key, Range, Write};
use utoipa::ToSchema;

use super::{User, credential_key, digest, new_secret};
use crate::{App, app::now};

pub(super) const PREFIX: &str = "swk_";
const MAX_KEYS: usize = 50;
const MAX_LABEL_CHARACTERS: usize = 100;
const ID_DIGITS: usize = 12;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct KeyInfo {
    id: String,
    label: String,
    created_at: u64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct IssuedKey {
    id: String,
    /// Shown this once.
    pub(super) key: String,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    info: KeyInfo,
    digest: String,
}

impl Listed {
    fn revocation(&self, user: &str) -> [Write; 2] {
        [credential_key(&self.digest), listing_key(user, &self.info.id)].map(Write::delete)
    }
}

fn listing_key(user: &str, id: &str) -> Key {
    Key::new(format!("user#{user}"), format!("key#{id}"))
}

/// A new key, and the writes that make it work.
pub(super) fn issue(user: &str, label: &str) -> (IssuedKey, Vec<Write>) {
    let key = new_secret(PREFIX);
    let digest = digest(&key);
    let id = digest[..ID_DIGITS].to_owned();
    let credential = Write::put(credential_key(&digest), user);
    let info = KeyInfo { id: id.clone(), label: label.to_owned(), created_at: now() };
    let listing = Write::put(listing_key(user, &id), &Listed { info, digest });
    (IssuedKey { id, key }, vec![credential, listing])
}

pub(crate) async fn create(app: &App, user: &str, label: &str) -> Result<IssuedKey> {
    if label.chars().count() > MAX_LABEL_CHARACTERS || label.contains(char::is_control) {
        return Err(Error::invalid("bad_label", "That cannot be a key's label.")
            .hint(format_args!("Use one line of up to {MAX_LABEL_CHARACTERS} characters.")));
    }
    if listed(app, user).await?.len() >= MAX_KEYS {
        return Err(Error::conflict("too_many_keys", format_args!("You have {MAX_KEYS} keys already."))
            .hint("Revoke one that you no longer use."));
    }
    let (issued, writes) = issue(user, label);
    app.store().commit(writes).await?;
    Ok(issued)
}

pub(crate) async fn list(app: &App, user: &str) -> Result<Vec<KeyInfo>> {
    let mut keys: Vec<_> = listed(app, user).await?.into_iter().map(|listed| listed.info).collect();
    keys.sort_by_key(|key| key.created_at);
    Ok(keys)
}

/// Takes effect with the next request, since every request asks the store.
pub(crate) async fn revoke(app: &App, user: &str, id: &str) -> Result<KeyInfo> {
    let found = listed(app, user).await?.into_iter().find(|listed| listed.info.id == id);
    let found = found.ok_or_else(|| {
        Error::not_found("no_such_key", "You have no key with that id.")
            .hint("See yours with `shopwright account keys`.")
    })?;
    app.store().commit(found.revocation(user).into()).await?;
    Ok(found.info)
}

pub(crate) async fn replace_all(app: &App, user: &User) -> Result<IssuedKey> {
    user.ensure_managed()?;
    for key in listed(app, &user.name).await? {
        app.store().commit(key.revocation(&user.name).into()).await?;
    }
    create(app, &user.name, "from an operator").await
}

async fn listed(app: &App, user: &str) -> Result<Vec<Listed>> {
    let Key { partition, sort } = listing_key(user, "");
    app.store().list(Range::prefix(partition, sort)).await
}
