//! The owner's Stripe account. Its key and its webhook's secret are two of the site's secrets.

use secrecy::{ExposeSecret, SecretString};
use shopwright_protocol::Result;
use shopwright_services::stripe::{Stripe, StripeMode};
use shopwright_storage::{Key, Write};

use super::secrets::{self, Secret};
use crate::{App, app::derived_id, records::project::partition};

pub(crate) const KEY: &str = "STRIPE_SECRET_KEY";
pub(super) const WEBHOOK_SECRET: &str = "STRIPE_WEBHOOK_SECRET";
pub(super) const WEBHOOK_PATH: &str = "/api/stripe";

/// Saves nothing until Stripe has accepted the key.
pub(crate) async fn connect(app: &App, project: &str, key: &SecretString) -> Result<()> {
    let key = SecretString::from(key.expose_secret().trim());
    let stripe = Stripe::new(&app.settings.hosting.stripe_api, key.clone())?;
    stripe.check().await?;
    let sealed = secrets::seal(app, project, KEY, &key, stripe.mode == StripeMode::Test).await?;
    app.store().commit(vec![sealed]).await.map(drop)
}

/// Previews get a test key and never a live one, so that is what tells them apart.
pub(crate) fn mode(secrets: &[Secret]) -> Option<StripeMode> {
    let key = secrets.iter().find(|secret| secret.name == KEY)?;
    Some(if key.previews { StripeMode::Test } else { StripeMode::Live })
}

/// Has Stripe tell the site at `site_url` of payments. An endpoint is kept for as long as the account has it,
/// so that the deploy before this one, which holds its secret, can still be restored.
pub(super) async fn register_webhook(app: &App, project: &str, site_url: &str, run: &str) -> Result<()> {
    let Some(key) = secrets::open(app, project, KEY).await? else { return Ok(()) };
    let stripe = Stripe::new(&app.settings.hosting.stripe_api, key)?;
    let (url, endpoint) =
        (format!("{site_url}{WEBHOOK_PATH}"), Key::new(partition(project), "stripe_webhook"));
    if let Some(id) = app.store().read::<String>(&endpoint).await?
        && secrets::open(app, project, WEBHOOK_SECRET).await?.is_some()
        && stripe.renew_webhook(&id, &url).await?
    {
        return Ok(());
    }
    let webhook = stripe.create_webhook(&url, &derived_id(&[run, &url])).await?;
    let secret = secrets::seal(app, project, WEBHOOK_SECRET, &webhook.secret, false).await?;
    app.store().commit(vec![secret, Write::put(endpoint, &webhook.id)]).await.map(drop)
}
