//! The worker's side of a job: doing it once, and reporting on it.

use shopwright_protocol::{Check, Error, Result, text};
use shopwright_storage::{Write, patiently};
use tokio::sync::mpsc;
use tracing::Instrument;

use super::{JobSite, Records, Report, Request, dispatch};
use crate::{
    App,
    app::without_panics,
    records::{lease::Lease, project::Project, signals::Signals, stowed::Stowed},
};

/// A job that has killed this many workers would kill the next one too.
const MAX_STARTS: u32 = 5;
const MAX_ERROR_BYTES: usize = 20_000;

pub(crate) async fn execute(app: &App, run: &str, job: &str) -> Result<()> {
    let records = Records { signals: Signals(run), job };
    let Some(request) = app.store().read::<Request>(&records.request()).await? else { return Ok(()) };
    // Whoever holds the lease is doing the job, and the driver asks again if they die.
    let Some(lease) = Lease::take(app, records.lease()).await? else { return Ok(()) };
    let work = async {
        let mut report: Report = app.store().read(&records.report()).await?.unwrap_or_default();
        if report.result.is_some() {
            return Ok(());
        }
        report = Report { starts: report.starts + 1, ..Report::default() };
        save(app, records, &report).await?;
        tokio::select! {
            done = perform(app, records, &request, report) => done,
            withdrawn = withdrawal(app, records) => {
                withdrawn?;
                app.store().commit(vec![Write::delete(records.report())]).await.map(drop)
            }
        }
    };
    let span = tracing::info_span!("job", run, project = request.project, step = request.kind);
    lease.hold(app, work.instrument(span)).await.unwrap_or(Ok(()))
}

async fn perform(app: &App, records: Records<'_>, request: &Request, mut report: Report) -> Result<()> {
    let (sender, mut checks) = mpsc::unbounded_channel();
    let exhausted = report.starts > MAX_STARTS;
    let work = async move {
        if exhausted {
            let fault =
                format!("The {} step was cut off {MAX_STARTS} times, and was given up.", request.kind);
            return Err(Error::unavailable("job_exhausted", fault).hint(
                "Send the message again. If this repeats, the worker may be short of memory or time.",
            ));
        }
        // The errors themselves come with the result, which has room for them.
        let progress = move |check: Check| _ = sender.send(Check { errors: Vec::new(), ..check });
        let attempt = || async {
            let project = Project::load(app, &request.project).await?;
            dispatch(request, &JobSite { app, project, run: records.signals.0, progress: &progress }).await
        };
        without_panics(patiently(attempt)).await
    };
    let reporting = async {
        while let Some(check) = checks.recv().await {
            report.progress.push(check);
            if let Err(error) = save(app, records, &report).await {
                tracing::warn!(%error, "cannot report a job's progress");
            }
        }
    };
    let (result, ()) = tokio::join!(work, reporting);
    tracing::info!(error = result.as_ref().err().map(|error| &*error.code), "job finished");
    report.result = Some(match result {
        Ok(output) => {
            Ok(Stowed::put(&*app.storage.blobs, &records.signals.folder(&request.project), output).await?)
        }
        Err(error) => Err(Error { message: text::head(&error.message, MAX_ERROR_BYTES).into(), ..error }),
    });
    save(app, records, &report).await
}

async fn save(app: &App, records: Records<'_>, report: &Report) -> Result<()> {
    app.store().commit(vec![records.signals.put(records.report().sort, report)]).await.map(drop)
}

async fn withdrawal(app: &App, records: Records<'_>) -> Result<()> {
    let (mut watch, request) = (records.signals.watch(app.store()), records.request());
    while app.store().get(&request).await?.is_some() {
        watch.changed().await;
    }
    Ok(())
}
