//! The hourly look at a live site. It needs no model, no repository and no key.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_gate::has_error_digest;
use shopwright_protocol::Result;
use shopwright_services::{
    host::{Checkup, Health, Subject},
    netlify::Netlify,
};
use shopwright_storage::Write;
use utoipa::ToSchema;

use super::{
    edition::Edition,
    fetcher,
    record::{self, Hosting},
};
use crate::{
    App,
    agenda::{Appointment, Business},
    alerts::{self, AlertKind},
    app::derived_id,
};

/// One failed look is no outage.
const SECOND_LOOK_AFTER: Duration = Duration::from_mins(2);

/// What was published last, and must keep answering.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Watch {
    url: String,
    pages: Vec<String>,
    pub(super) is_embedded: bool,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Outage {
    /// Unix milliseconds.
    since: u64,
    message: String,
}

/// Watches what a deploy has just published.
pub(super) async fn begin(edition: &Edition<'_>, url: &str) -> Result<()> {
    let (app, project) = (edition.app, &edition.project.id);
    let pages = edition.critical_pages().await?;
    let watch = Watch { url: url.trim_end_matches('/').into(), pages, is_embedded: edition.is_embedded };
    Hosting::change(app, project, |hosting| hosting.watch = Some(watch.clone())).await?;
    // An outage that this deploy has ended should not be shown for another hour.
    let has_outage = Hosting::load(app, project).await?.outage.is_some();
    let now = Timestamp::now();
    app.store()
        .commit(vec![book(project, if has_outage { now } else { next_turn(app, project, now) }, false)])
        .await
        .map(drop)
}

/// Looks once, and gives the writes that note what it saw and book the next look.
pub(crate) async fn look(
    app: &App,
    project: &str,
    is_second_look: bool,
    now: Timestamp,
) -> Result<Vec<Write>> {
    let (Some(mut hosting), unchanged) = app.store().read_versioned::<Hosting>(&record::key(project)).await?
    else {
        return Ok(Vec::new());
    };
    let Some(watch) = hosting.watch.clone() else { return Ok(Vec::new()) };
    let next = book(project, next_turn(app, project, now), false);
    let (kind, message) = match (watch.fault(app).await, hosting.outage.take()) {
        (None, None) | (Some(_), Some(_)) => return Ok(vec![next]),
        (Some(_), None) if !is_second_look => return Ok(vec![book(project, now + SECOND_LOOK_AFTER, true)]),
        (Some(fault), None) => {
            let message = format!("The site at {} is down: {}.", watch.url, fault.trim_end_matches('.'));
            hosting.outage =
                Some(Outage { since: now.as_millisecond().unsigned_abs(), message: message.clone() });
            (AlertKind::Outage, message)
        }
        (None, Some(_)) => (AlertKind::Recovered, format!("The site at {} works again.", watch.url)),
    };
    let noted = Write::put(record::key(project), &hosting).expect(unchanged);
    Ok([next, noted].into_iter().chain(alerts::raise(project, kind, message, now)).collect())
}

impl Watch {
    async fn fault(&self, app: &App) -> Option<String> {
        let settings = &app.settings.hosting;
        let checkup = Checkup {
            url: &self.url,
            commit: None,
            pages: &self.pages,
            slowest: settings.pace.slowest_page,
            threw: &has_error_digest,
        };
        match checkup.run(&fetcher(self.is_embedded || Netlify::is_local(&settings.netlify_api))).await {
            Health::BehindLogin => Some("its visitors are asked to sign in at Netlify".into()),
            Health::Probed(probes) => Some(Health::faults(&probes)).filter(|faults| !faults.is_empty()),
        }
    }
}

fn book(project: &str, at: Timestamp, is_second_look: bool) -> Write {
    Appointment { at, business: Business::Checkup { project: project.into(), is_second_look } }.book()
}

/// Each project has its own fixed times. That spreads the work, and makes two bookings of one look the same one.
fn next_turn(app: &App, project: &str, now: Timestamp) -> Timestamp {
    let period = app.settings.hosting.checkup_every.as_secs().max(1).cast_signed();
    let offset = i64::from_str_radix(&derived_id(&[project])[..8], 16).unwrap_or_default();
    let second = now.as_second();
    Timestamp::from_second(second + period - (second - offset).rem_euclid(period)).unwrap_or(Timestamp::MAX)
}
