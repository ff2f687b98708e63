//! News that cannot wait for the owner's next message. It is listed in the studio, and sent to their webhook.

use std::time::Duration;

use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{Error, ErrorKind, Result};
use shopwright_storage::{Key, Range, Sealed, Write};
use url::Url;
use utoipa::ToSchema;

use crate::{
    App,
    agenda::{Appointment, Business, sortable},
    app::derived_id,
    records::project::{Project, partition},
};

const ALERTS_LAST: Duration = Duration::from_hours(90 * 24);
const LISTED: usize = 50;
/// The waits double from a minute, so the last try is some four hours after the first.
const DELIVERY_TRIES: u32 = 9;

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AlertKind {
    Outage,
    Recovered,
    AutomationPaused,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Alert {
    pub(crate) id: String,
    kind: AlertKind,
    /// Unix milliseconds.
    at: u64,
    message: String,
}

/// An alert on its way to the webhook.
#[derive(Serialize, Deserialize)]
pub(crate) struct Dispatch {
    project: String,
    pub(crate) alert: Alert,
    tries: u32,
}

/// The path of a webhook's address is its password.
#[derive(Serialize, Deserialize)]
struct Webhook {
    host: String,
    url: Sealed,
}

/// For the commit that notes what the alert tells of.
pub(crate) fn raise(project: &str, kind: AlertKind, message: String, now: Timestamp) -> [Write; 2] {
    let id = derived_id(&[project, &sortable(now), &message]);
    let key = Key::new(partition(project), format!("alert#{}#{id}", sortable(now)));
    let alert = Alert { id, kind, at: now.as_millisecond().unsigned_abs(), message };
    [
        Write::put(key, &alert).expires_in(ALERTS_LAST),
        Dispatch { project: project.into(), alert, tries: 0 }.book(now),
    ]
}

/// Newest first.
pub(crate) async fn latest(app: &App, project: &str) -> Result<Vec<Alert>> {
    app.store().list(Range::prefix(partition(project), "alert#").reversed().limit(LISTED)).await
}

fn webhook_key(project: &str) -> Key {
    Key::new(partition(project), "webhook")
}

fn webhook_context(project: &str) -> String {
    format!("{}/webhook", partition(project))
}

pub(crate) async fn set_webhook(app: &App, project: &Project, url: Option<&SecretString>) -> Result<()> {
    let Some(url) = url else { return app.store().delete(webhook_key(&project.id)).await };
    let is_usable = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
    };
    let url = Url::parse(url.expose_secret().trim()).ok().filter(is_usable).ok_or_else(|| {
        Error::invalid("bad_url", "That is not a webhook's address.")
            .hint("Give an https:// address, with no user name or password.")
    })?;
    app.ensure_reachable(&project.owner, url.as_str()).await?;
    let sealed = app.storage.vault.seal(&webhook_context(&project.id), &url.as_str().into()).await?;
    app.store()
        .put(
            webhook_key(&project.id),
            &Webhook { host: url.host_str().unwrap_or_default().into(), url: sealed },
        )
        .await
}

pub(crate) async fn webhook_host(app: &App, project: &str) -> Result<Option<String>> {
    Ok(app.store().read::<Webhook>(&webhook_key(project)).await?.map(|webhook| webhook.host))
}

impl Dispatch {
    fn book(self, at: Timestamp) -> Write {
        Appointment { at, business: Business::Dispatch(self) }.book()
    }

    /// Tries once, and gives the booking of the next try if one is needed. An alert may arrive twice.
    pub(crate) async fn send(self, app: &App, now: Timestamp) -> Result<Option<Write>> {
        let Some(webhook) = app.store().read::<Webhook>(&webhook_key(&self.project)).await? else {
            return Ok(None);
        };
        let project = match Project::load(app, &self.project).await {
            Err(error) if error.kind == ErrorKind::NotFound => return Ok(None),
            loaded => loaded?,
        };
        let url = app.storage.vault.open(&webhook_context(&project.id), &webhook.url).await?;
        let mut body = json!(self.alert);
        body["project"] = json!(project.name);
        // Slack shows this field, and reads these three characters in it as markup.
        let text = format!("{}: {}", project.name, self.alert.message);
        body["text"] = json!(text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));

        let url = url.expose_secret();
        if matches!(app.fetcher_for(&project.owner, url).post(url, &body).await, Ok(200..300)) {
            return Ok(None);
        }
        tracing::warn!(project = project.id, host = webhook.host, "a webhook did not take an alert");
        let (wait, tries) = (Duration::from_mins(1 << self.tries), self.tries + 1);
        Ok((tries < DELIVERY_TRIES).then(|| Self { tries, ..self }.book(now + wait)))
    }
}
