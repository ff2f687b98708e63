//! Attaching a custom domain, and following it for the hours that DNS can take.

use std::{sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_engine::Admission;
use shopwright_protocol::{CustomDomain, DnsRecord, DomainStatus, Result};
use shopwright_services::{host::Domain, netlify::DomainProgress};

use super::{needs_netlify, record::Hosting};
use crate::{
    App, admit,
    agenda::{Appointment, Business},
    app::derived_id,
    jobs::JobSite,
    records::{journal::Journal, project::Project},
};

const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_hours(72);
const LOOK_EVERY: Duration = Duration::from_mins(2);

/// A domain that is not active yet.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DomainWatch {
    project: String,
    user: String,
    /// The run that attached it.
    run: String,
    domain: Domain,
    until: Timestamp,
}

pub(super) async fn attach(
    JobSite { app, project, run, .. }: &JobSite<'_>,
    name: &str,
) -> Result<CustomDomain> {
    let domain = Domain::parse(name)?;
    let netlify = Hosting::load(app, &project.id).await?.netlify(app, &project.id).await?;
    let netlify =
        netlify.ok_or_else(|| needs_netlify("A custom domain needs Netlify, which is not connected."))?;
    let records = netlify.attach(&domain).await?;
    let (name, message) = (domain.as_str().to_owned(), instructions(&domain, &records));
    let attached = CustomDomain { name, status: DomainStatus::WaitingForDns, records, message };
    Hosting::change(app, &project.id, |hosting| hosting.domain = Some(attached.clone())).await?;

    let admission = Journal::of(&app.storage, run).admission().await?;
    let since = Timestamp::from_millisecond(admission.at.cast_signed()).unwrap_or_default();
    let watch = DomainWatch {
        project: admission.project,
        user: admission.user,
        run: admission.run,
        domain,
        until: since + GIVE_UP_AFTER,
    };
    app.store().commit(vec![Appointment { at: since, business: Business::Domain(watch) }.book()]).await?;
    Ok(attached)
}

fn instructions(domain: &Domain, records: &[DnsRecord]) -> String {
    let rows: String = records
        .iter()
        .map(|DnsRecord { kind, name, value }| format!("| {kind} | `{name}` | `{value}` |\n"))
        .collect();
    format!(
        "{domain} is attached. In the DNS settings of {}, add what follows, in place of any A, AAAA or CNAME record \
         of the same name:\n\n| Type | Name | Value |\n|---|---|---|\n{rows}\n\
         That can take a day to spread. The certificate then follows by itself, and the commit that is live is \
         deployed once more, so that its pages give the new address.",
        domain.zone()
    )
}

impl DomainWatch {
    pub(crate) fn name(&self) -> &str {
        &self.run
    }

    /// Looks once, and says when to look again.
    pub(crate) async fn look(&self, app: &Arc<App>, now: Timestamp) -> Result<Option<Timestamp>> {
        let hosting = Hosting::load(app, &self.project).await?;
        let is_ours = |attached: &CustomDomain| attached.name == self.domain.as_str();
        let (Some(netlify), true) =
            (hosting.netlify(app, &self.project).await?, hosting.domain.as_ref().is_some_and(is_ours))
        else {
            return Ok(None);
        };
        let domain = &self.domain;
        let (status, message) = match netlify.follow(domain).await {
            Ok(DomainProgress::Active) => {
                self.update_canonical_urls(app, &hosting).await?;
                (DomainStatus::Active, format!("{domain} points at the site, and has its certificate."))
            }
            _ if now > self.until => (
                DomainStatus::Failed,
                format!(
                    "{domain} has no certificate after three days. Check its records, and attach it again."
                ),
            ),
            Ok(DomainProgress::WaitingForDns(said)) => (
                DomainStatus::WaitingForDns,
                format!("The DNS of {domain} does not point at the site yet. {said}"),
            ),
            Ok(DomainProgress::WaitingForCertificate) => {
                (DomainStatus::WaitingForCertificate, format!("The certificate of {domain} is on its way."))
            }
            Err(error) if error.is_transient() => return Ok(Some(now + LOOK_EVERY)),
            Err(error) => (DomainStatus::Failed, error.to_string()),
        };
        let note = |hosting: &mut Hosting| {
            if let Some(attached) = hosting.domain.as_mut().filter(|attached| is_ours(attached)) {
                (attached.status, attached.message) = (status, message.clone());
            }
        };
        Hosting::change(app, &self.project, note).await?;
        Ok((!matches!(status, DomainStatus::Active | DomainStatus::Failed)).then(|| now + LOOK_EVERY))
    }

    /// The address is compiled into the site. Only what is live already is deployed, never a later commit.
    async fn update_canonical_urls(&self, app: &Arc<App>, hosting: &Hosting) -> Result<()> {
        let address = format!("https://{}", self.domain.as_str());
        if !hosting.has_launched() || hosting.live.as_ref().is_none_or(|live| live.url == address) {
            return Ok(());
        }
        let project = Project::load(app, &self.project).await?;
        let call =
            admit::direct_call(app, &self.user, &project, "deploy_site", json!({"again": true}).to_string())?;
        let run = derived_id(&[&self.run, "canonical"]);
        admit::start(app, Admission { run, ..call }, Vec::new()).await.map(drop)
    }
}
