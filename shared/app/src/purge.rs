//! Deleting a project deletes its data. Its repository, database and site on other services stay the owner's.

use std::{io::ErrorKind, path::Path, time::Duration};

use shopwright_engine::Entry;
use shopwright_protocol::{Context, Result};
use shopwright_storage::Range;

use crate::{
    App,
    hosting::embedded::Purpose,
    queue::Message,
    records::{
        journal::Journal,
        project::{self, Project, RunStub},
        signals::Signals,
        thread::Thread,
    },
};

/// By then no job of the project is left to write anything.
const SECOND_SWEEP: Duration = Duration::from_secs(900);
const WAIT_FOR_RUNS: Duration = Duration::from_secs(1);

pub(crate) async fn delete(app: &App, project: &Project) -> Result<()> {
    let purge = Message::Purge { project: project.id.clone() };
    // This one goes first, so that no crash can leave data that nothing will remove.
    purge.send(app, SECOND_SWEEP).await?;
    project.erase(app).await?;
    purge.send(app, Duration::ZERO).await
}

/// Safe to repeat: the index of runs, by which everything else is found, goes last.
pub(crate) async fn purge(app: &App, project: &str) -> Result<()> {
    if app.store().get(&project::key(project)).await?.is_some() {
        return Ok(());
    }
    let runs: Vec<RunStub> = app.store().list(Range::prefix(project::partition(project), "run#")).await?;
    if stop_runs(app, &runs).await? {
        return Message::Purge { project: project.to_owned() }.send(app, WAIT_FOR_RUNS).await;
    }
    for RunStub { run, user, thread } in &runs {
        if let Some(thread) = thread {
            app.store().delete_partition(&Thread::new(project, user, thread)?.partition).await?;
        }
        Signals(run).clear(app, project).await?;
        app.store().delete_partition(&Journal::of(&app.storage, run).partition()).await?;
    }
    app.ledger().forget(project).await?;
    for folder in ["projects", "snapshots", "builds"] {
        app.storage.blobs.delete_prefix(&format!("{folder}/{project}")).await?;
    }
    remove_folder(&app.mirrors.join(project)).await?;
    if let Some(local) = &app.local {
        remove_folder(&local.repository(project)).await?;
        for purpose in [Purpose::Live, Purpose::Preview] {
            app.sites.remove(app, project, purpose).await?;
        }
        local.databases.remove(project).await?;
        local.builder.forget(project).await?;
    }
    app.store().delete_partition(&project::partition(project)).await
}

/// Says whether any is still going. A run must end by itself, which settles what it had reserved.
async fn stop_runs(app: &App, runs: &[RunStub]) -> Result<bool> {
    let mut any_going = false;
    for RunStub { run, .. } in runs {
        if !matches!(Journal::of(&app.storage, run).last().await?, None | Some(Entry::Finished(_))) {
            Signals(run).request_stop(app.store()).await?;
            any_going = true;
        }
    }
    Ok(any_going)
}

async fn remove_folder(path: &Path) -> Result<()> {
    match tokio::fs::remove_dir_all(path).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.context(format_args!("deleting {}", path.display())),
    }
}
