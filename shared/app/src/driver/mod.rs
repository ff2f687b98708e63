//! The one driver, in chat, worker and local alike: take the lease, fold the journal, do what the
//! engine says, append what happened.

mod brief;
mod finish;
mod gate;
mod model;
mod scribe;
mod sequel;
mod stop;
mod workshop;

use std::{sync::Arc, time::Duration};

use shopwright_engine::{Entry, State, Step, next};
use shopwright_protocol::{Context, Error, Result};
use tokio::time::Instant;
use tracing::Instrument;

use self::scribe::Scribe;
use crate::{
    App,
    app::{now, without_panics},
    jobs::{Ticket, verify::Verify},
    queue::Message,
    records::{journal::Journal, lease::Lease, signals::Signals},
};

struct Driver {
    app: Arc<App>,
    state: State,
    scribe: Scribe,
    /// A check of the draft that was started while the model was still writing its summary.
    early_check: Option<Ticket<Verify>>,
}

/// Why a step did not reach its end.
#[derive(Debug)]
enum Interruption {
    /// The user pressed Stop.
    Stop,
    /// The step budget ran out during a wait that another driver can take up.
    OutOfTime,
    /// The next step is this far off, so the queue does the waiting.
    NotDue(Duration),
    /// The run cannot succeed.
    Failure(Error),
    /// This driver cannot go on, and leaves the run as it is to the watchdog.
    Retreat(Error),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failure(error)
    }
}

type Stepped<T = ()> = Result<T, Interruption>;

enum Exit {
    Finished,
    HandedOn { after: Duration },
}

/// Carries on a run that has no live driver, and does nothing to one that has.
pub(crate) async fn take_over(app: &Arc<App>, run: &str) -> Result<()> {
    let Some(lease) = Lease::take(app, Signals(run).driver_lease()).await? else { return Ok(()) };
    let journal = Journal::of(&app.storage, run);
    let mut entries = journal.read_from(0).await?;
    loop {
        let Some(Entry::Admitted(admission)) = entries.first() else { return Ok(()) };
        if matches!(entries.last(), Some(Entry::Finished(_))) {
            return Ok(());
        }
        let fence = journal.write(&admission.project, entries.len(), &Entry::Resumed).await?;
        if app.store().commit(vec![fence]).await? {
            entries.push(Entry::Resumed);
            drive(app.clone(), lease, entries)?.await;
            return Ok(());
        }
        // The old driver was slow, not dead, and got one more entry in.
        entries.extend(journal.read_from(entries.len()).await?);
    }
}

/// Clients can attach as soon as this returns; the future does the driving.
pub(crate) fn drive(
    app: Arc<App>,
    lease: Lease,
    journal: Vec<Entry>,
) -> Result<impl Future<Output = ()> + Send> {
    let state = State::fold(&journal).context("a journal does not start with its admission")?;
    let (run, project) = (state.admission.run.clone(), state.admission.project.clone());
    let span = tracing::info_span!("run", run, project);
    let scribe = Scribe::new(app.clone(), &state.admission, journal);
    let mut driver = Driver { app: app.clone(), state, scribe, early_check: None };
    let task = async move {
        let parting = match lease.hold(&app, Box::pin(driver.run())).await {
            Some(Ok(Exit::Finished)) => Signals(&run).clear(&app, &project).await,
            Some(Ok(Exit::HandedOn { after })) => Message::HandOn { run }.send(&app, after).await,
            Some(Err(error)) => Err(error),
            None => Err(Error::conflict("lease_lost", "The run's lease was lost.")),
        };
        if let Err(error) = parting {
            tracing::warn!(%error, "leaving the run to its watchdog");
        }
        drop(driver);
        app.feeds.sweep();
    };
    Ok(task.instrument(span))
}

impl Driver {
    async fn run(&mut self) -> Result<Exit> {
        let mut has_worked = false;
        while let Some(step) = next(&self.state, now()) {
            let is_slow = !matches!(step, Step::Record(_) | Step::Finish);
            if is_slow && has_worked && Instant::now() >= self.scribe.deadline {
                return Ok(Exit::HandedOn { after: Duration::ZERO });
            }
            has_worked |= is_slow;
            let stepped = without_panics(self.perform(step)).await;
            self.catch_up();
            let ending = match stepped {
                Ok(()) => continue,
                Err(Interruption::Stop) => Entry::Cancelled,
                Err(Interruption::Failure(error)) => Entry::Failed(error),
                Err(Interruption::OutOfTime) => return Ok(Exit::HandedOn { after: Duration::ZERO }),
                Err(Interruption::NotDue(after)) => return Ok(Exit::HandedOn { after }),
                Err(Interruption::Retreat(error)) => return Err(error),
            };
            self.scribe.append(ending).await?;
            self.catch_up();
        }
        Ok(Exit::Finished)
    }

    async fn perform(&mut self, step: Step) -> Stepped {
        let entry = match step {
            Step::Brief => self.brief().await?,
            Step::CallModel { after, max_output } => self.call_model(after, max_output).await?,
            Step::RunTools { calls, room } => self.run_tools(&calls, room).await?,
            Step::Verify => self.verify().await?,
            Step::Ship { may_replay } => self.ship(may_replay).await?,
            Step::Follow { errand, after } => self.follow(&errand, after).await?,
            Step::Record(Entry::ShippingBegan) => self.begin_shipping().await?,
            Step::Record(entry) => entry,
            Step::Finish => return self.finish().await.map_err(Interruption::Retreat),
        };
        self.record(entry).await
    }

    async fn record(&mut self, entry: Entry) -> Stepped {
        self.scribe.append(entry).await.map_err(Interruption::Retreat)?;
        self.catch_up();
        Ok(())
    }

    /// A step may read the state while its scribe writes, so the state takes in the entries afterwards.
    fn catch_up(&mut self) {
        self.scribe.take_unread().iter().for_each(|entry| self.state.apply(entry));
    }
}
