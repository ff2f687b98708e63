//! The site's own variables. They are sealed, go only to Netlify, and are never shown again.

use futures::future::try_join_all;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result, text};
use shopwright_services::{host::Variable, stripe::StripeMode};
use shopwright_storage::{Key, Range, Sealed, Write};
use utoipa::ToSchema;

use super::payments;
use crate::{App, records::project::partition};

const MAX_SECRETS: usize = 50;
const MAX_NAME_BYTES: usize = 100;
/// All of a Netlify function's variables together may not be larger.
const MAX_VALUE_BYTES: usize = 4096;
/// Next builds these into the pages.
const PUBLIC: &str = "NEXT_PUBLIC_";
const SET_BY_A_DEPLOY: [&str; 7] = [
    "SHOP_MODE",
    "SHOP_COMMIT",
    "NEXT_PUBLIC_SITE_URL",
    "NEXT_PUBLIC_SUPABASE_URL",
    "NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY",
    "SUPABASE_SECRET_KEY",
    payments::WEBHOOK_SECRET,
];

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Secret {
    pub(crate) name: String,
    /// Whether previews get it too.
    pub(super) previews: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    secret: Secret,
    /// `None` once it is deleted. The name is kept, so that the next deploy clears it at the host.
    value: Option<Sealed>,
}

fn key(project: &str, name: &str) -> Key {
    Key::new(partition(project), format!("secret#{name}"))
}

fn context(project: &str, name: &str) -> String {
    format!("{}/secret/{name}", partition(project))
}

async fn stored(app: &App, project: &str) -> Result<Vec<Stored>> {
    app.store().list(Range::prefix(partition(project), "secret#")).await
}

pub(crate) async fn list(app: &App, project: &str) -> Result<Vec<Secret>> {
    Ok(stored(app, project).await?.into_iter().filter_map(|it| it.value.and(Some(it.secret))).collect())
}

pub(crate) async fn set(
    app: &App,
    project: &str,
    name: &str,
    value: &SecretString,
    previews: bool,
) -> Result<()> {
    if name == payments::KEY {
        return payments::connect(app, project, value).await;
    }
    check_name(name)?;
    check_value(name, value.expose_secret(), previews)?;
    if list(app, project).await?.iter().filter(|other| other.name != name).count() >= MAX_SECRETS {
        return Err(Error::conflict(
            "too_many_secrets",
            format_args!("A project can have {MAX_SECRETS} secrets."),
        )
        .hint("Delete one that the site no longer reads."));
    }
    app.store().commit(vec![seal(app, project, name, value, previews).await?]).await.map(drop)
}

pub(crate) async fn delete(app: &App, project: &str, name: &str) -> Result<()> {
    let Some(secret) = list(app, project).await?.into_iter().find(|secret| secret.name == name) else {
        return Err(Error::not_found(
            "no_such_secret",
            format_args!("The project has no secret {:?}.", text::head(name, MAX_NAME_BYTES)),
        )
        .hint("List them with `shopwright secrets`."));
    };
    app.store().put(key(project, name), &Stored { secret, value: None }).await
}

pub(super) async fn seal(
    app: &App,
    project: &str,
    name: &str,
    value: &SecretString,
    previews: bool,
) -> Result<Write> {
    let value = Some(app.storage.vault.seal(&context(project, name), value).await?);
    Ok(Write::put(key(project, name), &Stored { secret: Secret { name: name.into(), previews }, value }))
}

pub(super) async fn open(app: &App, project: &str, name: &str) -> Result<Option<SecretString>> {
    let stored: Option<Stored> = app.store().read(&key(project, name)).await?;
    let Some(sealed) = stored.and_then(|stored| stored.value) else { return Ok(None) };
    app.storage.vault.open(&context(project, name), &sealed).await.map(Some)
}

/// What a deploy must not have is given as empty, since an earlier one may have had it.
pub(super) async fn variables(app: &App, project: &str, is_draft: bool) -> Result<Vec<Variable>> {
    let variable = |Stored { secret: Secret { name, previews }, value }| async move {
        let value = match value.filter(|_| previews || !is_draft) {
            Some(sealed) => app.storage.vault.open(&context(project, &name), &sealed).await?,
            None => SecretString::default(),
        };
        // Netlify fails a build in whose files it finds a secret's value, and a sender's address is on many a page.
        let is_secret = !name.starts_with(PUBLIC) && name != "MAIL_FROM";
        Ok(Variable { name, value, is_secret })
    };
    try_join_all(stored(app, project).await?.into_iter().map(variable)).await
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    if !is_plain || name.len() > MAX_NAME_BYTES || !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return Err(Error::invalid("bad_secret_name", "That cannot be a variable's name.")
            .hint("Use capital letters, digits and underscores, such as SMTP_URL."));
    }
    if SET_BY_A_DEPLOY.contains(&name) {
        return Err(Error::invalid("bad_secret_name", format_args!("{name} is set by each deploy."))
            .hint("Use `shopwright connect` to change where it comes from."));
    }
    Ok(())
}

fn check_value(name: &str, value: &str, previews: bool) -> Result<()> {
    if !(1..=MAX_VALUE_BYTES).contains(&value.len()) || value.contains('\0') {
        return Err(Error::invalid(
            "bad_secret",
            format_args!("A secret is text of 1 to {MAX_VALUE_BYTES} bytes."),
        )
        .hint("Give just the value. To remove a secret, delete it."));
    }
    let stripe = StripeMode::of(value.trim());
    if name.starts_with(PUBLIC) && (stripe.is_some() || !shopwright_checks::secrets::find(value).is_empty()) {
        return Err(Error::invalid(
            "bad_secret",
            format_args!("That is a secret key, and every visitor can read {name}."),
        )
        .hint(format_args!("Choose a name that does not start with {PUBLIC}.")));
    }
    if previews && stripe == Some(StripeMode::Live) {
        return Err(Error::invalid("bad_secret", "A preview never gets a live key.")
            .hint("Set it for the live site only."));
    }
    Ok(())
}
