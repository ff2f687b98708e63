//! A deploy, one short step at a time. The caller stores the [`Rollout`] between steps and does the waiting,
//! so no process need outlive a step, and a step that was cut off can be taken again.

use std::time::Duration;

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{DeployStatus, Deployment, Error, Probe, Result, Tree, text};

use super::{
    Host, Progress, Release, Site, Variable,
    health::{Checkup, Health},
};
use crate::fetch::Fetcher;

/// A started build must always have these left: one to check its health, and one to roll it back.
const RESERVED_ITERATIONS: u32 = 2;

/// What a rollout needs from the project that it deploys.
#[async_trait]
pub trait Subject: Send + Sync {
    async fn check_prerequisites(&self) -> Result<()>;
    /// Fails unless the commit passes the gate.
    async fn validate(&self) -> Result<()>;
    async fn tree(&self) -> Result<Tree>;
    async fn variables(&self, site: &Site) -> Result<Vec<Variable>>;
    /// The paths that must work, besides `/`.
    async fn critical_pages(&self) -> Result<Vec<String>>;
    /// Whether a page failed after it had answered 200.
    fn threw(&self, page: &str) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub iterations: u32,
    /// Between two looks at a build.
    pub poll: Duration,
    /// Before a stage is tried again, which gives a CDN time to catch up.
    pub patience: Duration,
    pub longest_build: Duration,
    pub slowest_page: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            iterations: 6,
            poll: Duration::from_secs(5),
            patience: Duration::from_secs(15),
            longest_build: Duration::from_mins(30),
            slowest_page: Duration::from_secs(10),
        }
    }
}

pub struct Surroundings<'a> {
    pub host: &'a dyn Host,
    pub subject: &'a dyn Subject,
    pub fetcher: &'a Fetcher,
    pub pace: Pace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rollout {
    title: String,
    commit: String,
    draft: bool,
    stage: Stage,
    /// The stages begun so far, each further try included.
    iterations: u32,
    /// What was published before. It is noted before the upload, after which it could be our own deploy.
    previous: Option<String>,
    health: Vec<Probe>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Prerequisites,
    Validation,
    Upload,
    Build { deploy: String, since: Timestamp },
    Health { deploy: String, own_url: String },
    Rollback,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advance {
    Again { after: Duration },
    Done(Deployment),
}

impl Rollout {
    /// `key` must be the same for each try of one deploy, and different for any other.
    pub fn new(key: &str, commit: &str, draft: bool) -> Self {
        Self {
            title: format!("Shopwright {commit:.7} ({key})"),
            commit: commit.to_owned(),
            draft,
            stage: Stage::Prerequisites,
            iterations: 1,
            previous: None,
            health: Vec::new(),
        }
    }

    /// What is going on, for whoever is watching.
    pub fn activity(&self) -> &'static str {
        match self.stage {
            Stage::Prerequisites => "Checking that the site can be deployed.",
            Stage::Validation => "Validating the build.",
            Stage::Upload | Stage::Build { .. } => "The host is building the site.",
            Stage::Health { .. } => "Checking the site's health.",
            Stage::Rollback => "The site is unhealthy. Restoring the previous deploy.",
        }
    }

    pub async fn advance(&mut self, around: &Surroundings<'_>) -> Advance {
        let stepped = match self.stage.clone() {
            Stage::Prerequisites => self.check_prerequisites(around).await,
            Stage::Validation => self.validate(around).await,
            Stage::Upload => self.upload(around).await,
            Stage::Build { deploy, since } => self.follow(around, deploy, since).await,
            Stage::Health { deploy, own_url } => self.check_health(around, &deploy, &own_url).await,
            Stage::Rollback => self.roll_back(around).await,
        };
        stepped.unwrap_or_else(|error| self.stumble(&error, around.pace))
    }

    async fn check_prerequisites(&mut self, around: &Surroundings<'_>) -> Result<Advance> {
        around.subject.check_prerequisites().await?;
        if around.host.site().await?.locked && !self.draft {
            return Err(Error::conflict("deploys_locked", "The published deploy is locked at the host.")
                .hint("Unlock it there, then deploy again."));
        }
        Ok(self.enter(Stage::Validation))
    }

    async fn validate(&mut self, around: &Surroundings<'_>) -> Result<Advance> {
        around.subject.validate().await?;
        self.previous = around.host.site().await?.published;
        Ok(self.enter(Stage::Upload))
    }

    async fn upload(&mut self, Surroundings { host, subject, .. }: &Surroundings<'_>) -> Result<Advance> {
        let deploy = match host.find(&self.title).await? {
            Some(deploy) => deploy,
            None => {
                let variables = subject.variables(&host.site().await?).await?;
                let (title, commit, tree) = (self.title.clone(), self.commit.clone(), subject.tree().await?);
                match host.start(Release { title, commit, tree, variables, draft: self.draft }).await {
                    // The reply may be all that was lost.
                    Err(error) if error.is_transient() => host.find(&self.title).await?.ok_or(error)?,
                    started => started?,
                }
            }
        };
        self.stage = Stage::Build { deploy, since: Timestamp::now() };
        Ok(Advance::Again { after: Duration::ZERO })
    }

    async fn follow(
        &mut self,
        around: &Surroundings<'_>,
        deploy: String,
        since: Timestamp,
    ) -> Result<Advance> {
        let is_overdue = Timestamp::now().duration_since(since).unsigned_abs() > around.pace.longest_build;
        match around.host.progress(&deploy).await {
            Ok(Progress::Ready { url }) => Ok(self.enter(Stage::Health { deploy, own_url: url })),
            Ok(Progress::Failed(log)) => {
                let log = text::inside_fence(&log);
                let message =
                    format!("The host's build failed, so the site is as it was.\n\n```\n{log}\n```");
                Ok(self.end(DeployStatus::Failed, None, message))
            }
            Err(error) if !error.is_transient() => Err(error),
            _ if is_overdue => {
                around.host.cancel(&deploy).await?;
                let message = "The host's build took too long and was cancelled, so the site is as it was.";
                Ok(self.end(DeployStatus::Failed, None, message.to_owned()))
            }
            _ => Ok(Advance::Again { after: around.pace.poll }),
        }
    }

    async fn check_health(
        &mut self,
        around: &Surroundings<'_>,
        deploy: &str,
        own_url: &str,
    ) -> Result<Advance> {
        let Surroundings { host, subject, fetcher, pace } = around;
        let site = persist(|| host.site(), *pace).await?;
        let url = if self.draft { own_url } else { &site.url }.trim_end_matches('/');
        let is_served = self.draft || site.published.as_deref() == Some(deploy);
        let pages = subject.critical_pages().await?;
        let checkup = Checkup {
            url,
            commit: Some(&self.commit),
            pages: &pages,
            slowest: pace.slowest_page,
            threw: &|page| subject.threw(page),
        };
        match checkup.run(fetcher).await {
            Health::Probed(probes) => self.health = probes,
            Health::BehindLogin if is_served => return Ok(self.behind_login(url)),
            Health::BehindLogin => {}
        }

        if is_served && self.faults().is_empty() {
            return Ok(self.succeed(if self.draft { url } else { &site.canonical_url }));
        }
        if self.iterations + RESERVED_ITERATIONS <= pace.iterations {
            self.iterations += 1;
            return Ok(Advance::Again { after: pace.patience });
        }
        // Whatever is published now is somebody else's decision, and not ours to take back.
        if !is_served {
            let message =
                "The host built the site, but did not publish it: another deploy is locked or newer.";
            return Ok(self.end(DeployStatus::Failed, None, message.to_owned()));
        }
        if self.draft || self.previous.is_none() {
            let why =
                if self.draft { "Nothing was published." } else { "There is no earlier deploy to restore." };
            let message = format!("The site at {url} is unhealthy: {}. {why}", self.faults());
            return Ok(self.end(DeployStatus::Unhealthy, Some(url), message));
        }
        Ok(self.enter(Stage::Rollback))
    }

    async fn roll_back(&mut self, Surroundings { host, pace, .. }: &Surroundings<'_>) -> Result<Advance> {
        let previous = self.previous.as_deref().unwrap_or_default();
        persist(|| host.restore(previous), *pace).await?;
        let site = persist(|| host.site(), *pace).await?;
        if site.published != self.previous {
            return Err(Error::conflict(
                "not_restored",
                "The host did not publish the previous deploy again.",
            ));
        }
        let message = format!("The deploy was unhealthy: {}. The previous one is live again.", self.faults());
        Ok(self.end(DeployStatus::RolledBack, Some(&site.canonical_url), message))
    }

    fn stumble(&mut self, error: &Error, pace: Pace) -> Advance {
        let stages_to_come = match self.stage {
            Stage::Prerequisites => 2 + RESERVED_ITERATIONS,
            Stage::Validation => 1 + RESERVED_ITERATIONS,
            Stage::Upload | Stage::Build { .. } => RESERVED_ITERATIONS,
            Stage::Health { .. } => 1,
            Stage::Rollback => 0,
        };
        if error.is_transient() && self.iterations + stages_to_come < pace.iterations {
            self.iterations += 1;
            let asked_for = error.retry_after.map(|seconds| Duration::from_secs(seconds.min(120).into()));
            return Advance::Again { after: asked_for.unwrap_or(pace.patience) };
        }
        let (status, standing) = match self.stage {
            Stage::Upload if error.is_transient() => (
                DeployStatus::Failed,
                "The upload may have arrived, so look at the host's list of deploys".to_owned(),
            ),
            Stage::Prerequisites | Stage::Validation | Stage::Upload => {
                (DeployStatus::Failed, "Nothing was deployed, so the site is as it was".to_owned())
            }
            Stage::Build { .. } | Stage::Health { .. } => {
                (DeployStatus::Unhealthy, "The deploy was started, but could not be checked".to_owned())
            }
            Stage::Rollback => (
                DeployStatus::Unhealthy,
                format!("The site is unhealthy ({}), and is not restored", self.faults()),
            ),
        };
        let cap = if error.is_transient() { " (max iterations reached)" } else { "" };
        self.end(status, None, format!("{standing}{cap}. {error}"))
    }

    fn enter(&mut self, stage: Stage) -> Advance {
        self.stage = stage;
        self.iterations += 1;
        Advance::Again { after: Duration::ZERO }
    }

    fn faults(&self) -> String {
        Health::faults(&self.health)
    }

    fn succeed(&self, url: &str) -> Advance {
        let commit = &self.commit;
        if self.draft {
            let message = format!("A preview of commit {commit:.7} is at {url}. Nothing was published.");
            return self.end(DeployStatus::Preview, Some(url), message);
        }
        self.end(DeployStatus::Live, Some(url), format!("Commit {commit:.7} is live at {url}."))
    }

    fn behind_login(&self, url: &str) -> Advance {
        let message = format!(
            "The site is deployed at {url}, but Netlify asks its visitors to sign in, so its health could not be \
             checked. New Netlify sites start out private. To let customers and Stripe in, make it public in the \
             project's access settings at Netlify."
        );
        self.end(DeployStatus::BehindLogin, Some(url), message)
    }

    fn end(&self, status: DeployStatus, url: Option<&str>, message: String) -> Advance {
        Advance::Done(Deployment {
            status,
            draft: self.draft,
            commit: Some(self.commit.clone()),
            url: url.map(str::to_owned),
            message,
            health: self.health.clone(),
            iterations: self.iterations,
        })
    }
}

/// Once an unchecked deploy is public, a hiccup of the host's API must not leave it there.
async fn persist<T, F: Future<Output = Result<T>>>(call: impl FnMut() -> F, pace: Pace) -> Result<T> {
    let backoff = ExponentialBuilder::new().with_min_delay(pace.poll / 4).with_max_times(4);
    call.retry(backoff).when(Error::is_transient).await
}
