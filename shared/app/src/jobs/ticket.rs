//! The driver's side of a job: asking for it, waiting for it, and taking it back.

use std::{marker::PhantomData, time::Duration};

use serde_json::value::RawValue;
use shopwright_engine::Admission;
use shopwright_protocol::{Check, Result};
use shopwright_storage::Expect;
use tokio::time::{Instant, timeout_at};

use super::{Job, Records, Report, Request};
use crate::{
    App,
    app::{derived_id, new_id},
    queue::Message,
    records::{
        lease::Lease,
        signals::Signals,
        stowed::{Stowed, to_json},
    },
};

pub(crate) struct Ticket<J> {
    run: String,
    project: String,
    name: String,
    input: Box<RawValue>,
    job: PhantomData<fn() -> J>,
}

impl<J: Job> Ticket<J> {
    pub(crate) fn new(admission: &Admission, job: &J) -> Result<Self> {
        Self::of(&admission.run, &admission.project, job)
    }

    /// Has a job done that belongs to no run.
    pub(crate) async fn alone(app: &App, project: &str, job: &J) -> Result<J::Output> {
        let errand = new_id();
        let result = Self::of(&errand, project, job)?.result(app, drop).await;
        Signals(&errand).clear(app, project).await?;
        result?
    }

    fn of(run: &str, project: &str, job: &J) -> Result<Self> {
        let input = to_json(job)?;
        let name = format!("{}-{}", J::KIND, derived_id(&[input.get()]));
        Ok(Self { run: run.into(), project: project.into(), name, input, job: PhantomData })
    }

    fn records(&self) -> Records<'_> {
        Records { signals: Signals(&self.run), job: &self.name }
    }

    /// Safe to repeat, and to drop half-way.
    pub(crate) async fn submit(&self, app: &App) -> Result<()> {
        let (records, request) = (self.records(), self.records().request());
        if app.store().get(&request).await?.is_none() {
            let folder = records.signals.folder(&self.project);
            let input = Stowed::put(&*app.storage.blobs, &folder, self.input.clone()).await?;
            let body = Request { kind: J::KIND.into(), project: self.project.clone(), input };
            app.store().commit(vec![records.signals.put(request.sort, &body).expect(Expect::Absent)]).await?;
        }
        self.announce(app).await
    }

    async fn announce(&self, app: &App) -> Result<()> {
        Message::Job { run: self.run.clone(), job: self.name.clone() }.send(app, Duration::ZERO).await
    }

    /// Submits the job and waits for its own result. The outer error says only that we lost sight of it.
    pub(crate) async fn result(&self, app: &App, progress: impl Fn(Check)) -> Result<Result<J::Output>> {
        self.submit(app).await?;
        let (records, report_key) = (self.records(), self.records().report());
        let mut watch = records.signals.watch(app.store());
        let (mut told, mut next_look) = (0, Instant::now() + app.settings.lease);
        loop {
            let report: Report = app.store().read(&report_key).await?.unwrap_or_default();
            match report.result {
                Some(Ok(output)) => return Ok(Ok(output.get(&*app.storage.blobs).await?)),
                Some(Err(error)) => return Ok(Err(error)),
                None => report.progress.iter().skip(told).cloned().for_each(&progress),
            }
            told = report.progress.len();
            // The queue would take far longer to notice that a worker has died.
            if timeout_at(next_look, watch.changed()).await.is_err() {
                next_look = Instant::now() + app.settings.lease;
                if !Lease::is_held(app, &records.lease()).await? {
                    self.announce(app).await?;
                }
            }
        }
    }

    /// Stops the job if it is running. Submitting it again starts it afresh.
    pub(crate) async fn withdraw(&self, app: &App) -> Result<()> {
        app.store().delete(self.records().request()).await
    }
}
