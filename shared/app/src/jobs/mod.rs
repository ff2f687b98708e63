//! Work that a driver cannot do itself, because it needs git or the builder.
//!
//! A job is named after its input, so within a run the same job is done once, however often it is asked
//! for or delivered. The driver writes its request, and whoever holds its lease writes its report.

pub(crate) mod install;
mod runner;
pub(crate) mod ship;
pub(crate) mod sync;
mod ticket;
pub(crate) mod verify;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use shopwright_engine::Errand;
use shopwright_protocol::{Check, Context, Error, Result};
use shopwright_storage::Key;

pub(crate) use self::{runner::execute, ticket::Ticket};
use crate::{
    App,
    records::{
        project::Project,
        signals::Signals,
        stowed::{Stowed, to_json},
    },
    versions::{ListVersions, restore::Restore},
};

/// A job may be started again after a crash or a passing fault, so it must look before it acts.
pub(crate) trait Job: Serialize + DeserializeOwned + Send + Sync {
    const KIND: &str;
    type Output: Serialize + DeserializeOwned + Send;

    fn run(&self, site: &JobSite<'_>) -> impl Future<Output = Result<Self::Output>> + Send;
}

pub(crate) struct JobSite<'a> {
    pub(crate) app: &'a App,
    pub(crate) project: Project,
    pub(crate) run: &'a str,
    pub(crate) progress: &'a (dyn Fn(Check) + Send + Sync),
}

async fn dispatch(request: &Request, site: &JobSite<'_>) -> Result<Box<RawValue>> {
    async fn run<J: Job>(input: &Stowed, site: &JobSite<'_>) -> Result<Box<RawValue>> {
        let job: J = input.get(&*site.app.storage.blobs).await?;
        to_json(&Box::pin(job.run(site)).await?)
    }

    match request.kind.as_str() {
        sync::Snapshot::KIND => run::<sync::Snapshot>(&request.input, site).await,
        install::Install::KIND => run::<install::Install>(&request.input, site).await,
        verify::Verify::KIND => run::<verify::Verify>(&request.input, site).await,
        ship::Ship::KIND => run::<ship::Ship>(&request.input, site).await,
        Errand::KIND => run::<Errand>(&request.input, site).await,
        ListVersions::KIND => run::<ListVersions>(&request.input, site).await,
        Restore::KIND => run::<Restore>(&request.input, site).await,
        kind => None.context(format_args!("no job is of the kind {kind}")),
    }
}

#[derive(Serialize, Deserialize)]
struct Request {
    kind: String,
    project: String,
    input: Stowed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Report {
    /// How often the job was started, crashes included.
    starts: u32,
    progress: Vec<Check>,
    result: Option<Result<Stowed, Error>>,
}

/// The three signals of one job.
#[derive(Clone, Copy)]
struct Records<'a> {
    signals: Signals<'a>,
    job: &'a str,
}

impl Records<'_> {
    fn request(self) -> Key {
        self.signals.key(format!("{}#request", self.job))
    }

    fn report(self) -> Key {
        self.signals.key(format!("{}#report", self.job))
    }

    fn lease(self) -> Key {
        self.signals.key(format!("{}#lease", self.job))
    }
}
