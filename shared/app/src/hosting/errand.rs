//! The job that takes one step of whatever follows a run's commit.

use shopwright_engine::{Errand, Followed};
use shopwright_protocol::{Context, DeployStatus, Deployment, Error, FollowUp, Result};
use shopwright_services::host::{Advance, Rollout, Surroundings};

use super::{ProjectHost, checklist, checkup, domain, edition::Edition, record::Hosting, scan};
use crate::{
    app::now,
    database::ProjectDatabase,
    jobs::{Job, JobSite},
    records::journal::Journal,
};

impl Job for Errand {
    const KIND: &str = "follow";
    type Output = Followed;

    async fn run(&self, site: &JobSite<'_>) -> Result<Followed> {
        let hosting = Hosting::load(site.app, &site.project.id).await?;
        let commit = match &self.follow_up {
            FollowUp::Domain(name) => return domain::attach(site, name).await.map(Followed::Attached),
            FollowUp::Redeploy => hosting.live.as_ref().map(|live| &live.commit).ok_or_else(|| {
                Error::conflict("not_live", "No commit is live yet.").hint("Deploy one first.")
            })?,
            _ => self.commit.as_ref().ok_or_else(|| {
                Error::conflict("no_project", "The repository is empty.").hint("Ask for a site first.")
            })?,
        };
        let edition = Edition {
            is_draft: !self.follow_up.publishes(),
            run: site.run,
            progress: site.progress,
            ..Edition::load(site.app, &site.project, commit, &self.files).await?
        };
        let is_scan = self.follow_up == FollowUp::Scan;
        if is_scan && edition.can_be_embedded().await? {
            return scan::in_the_sandbox(&edition).await.map(Followed::Scanned);
        }

        if !edition.is_draft && self.rollout.is_none() {
            let sender = Journal::of(&site.app.storage, site.run).admission().await?.user;
            site.app.ledger().ensure_credit(&sender).await?;
        }
        let host = ProjectHost::of(&edition).await?;
        let edition = Edition { is_embedded: host.is_embedded, ..edition };
        let is_a_launch = !edition.is_draft && !host.is_embedded && !hosting.has_launched();
        if is_a_launch && self.rollout.is_none() && self.follow_up != (FollowUp::Deploy { anyway: true }) {
            checklist::ensure_done(&edition).await?;
        }
        match roll(self, &edition, &host).await? {
            Followed::Deployed(draft) if is_scan => {
                scan::of_a_draft(&edition, &host.fetcher, draft).await.map(Followed::Scanned)
            }
            Followed::Deployed(deployment) => {
                conclude(&edition, &host, deployment).await.map(Followed::Deployed)
            }
            rolling => Ok(rolling),
        }
    }
}

async fn roll(errand: &Errand, edition: &Edition<'_>, host: &ProjectHost<'_>) -> Result<Followed> {
    let mut rollout = match &errand.rollout {
        Some(stored) => serde_json::from_value(stored.clone()).context("reading a rollout")?,
        None => Rollout::new(&format!("{}-{}", edition.run, errand.step), edition.commit, edition.is_draft),
    };
    let (activity, pace) = (rollout.activity(), edition.app.settings.hosting.pace);
    let around = Surroundings { host: &*host.host, subject: edition, fetcher: &host.fetcher, pace };
    Ok(match rollout.advance(&around).await {
        Advance::Done(deployment) => Followed::Deployed(deployment),
        Advance::Again { after } => Followed::Rolling {
            notice: (rollout.activity() != activity).then(|| rollout.activity().to_owned()),
            wake_at: now() + after.as_millis() as u64,
            rollout: serde_json::to_value(&rollout).context("writing a rollout")?,
        },
    })
}

async fn conclude(
    edition: &Edition<'_>,
    host: &ProjectHost<'_>,
    mut deployment: Deployment,
) -> Result<Deployment> {
    let (app, project) = (edition.app, &edition.project.id);
    app.sites.retire_previous(project, edition.purpose());
    let Some(url) = deployment.url.as_deref().filter(|_| deployment.status != DeployStatus::RolledBack)
    else {
        return Ok(deployment);
    };
    Hosting::note_served(app, project, edition.purpose(), edition.commit, url).await?;
    if !edition.is_draft {
        checkup::begin(edition, url).await?;
    }
    if host.is_embedded {
        deployment.message.push_str(" It is served on this machine, whenever `shopwright serve` runs.");
        return Ok(deployment);
    }
    app.sites.remove(app, project, edition.purpose()).await?;
    if !edition.is_draft
        && let Err(error) = ProjectDatabase::of(app, project).await?.send_sign_ins_to(url).await
    {
        deployment.message.push_str(&format!(
            " Set Supabase's Site URL to that address yourself, or sign-in links will go astray. {}",
            error.message
        ));
    }
    Ok(deployment)
}
