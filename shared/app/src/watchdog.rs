//! Each active run has a message that keeps coming back, and takes the run over if its driver has died.

use std::{sync::Arc, time::Instant};

use shopwright_engine::Entry;
use shopwright_protocol::Result;

use crate::{
    App, driver,
    queue::Message,
    records::{journal::Journal, signals::Signals},
};

/// How many rounds a watchdog waits for the run that it was posted just ahead of.
const ROUNDS_OF_GRACE: u64 = 3;
const ROUND: &str = "watchdog";

/// The watchdog of a run that is not stored yet. It goes first, so that no crash can leave a run unwatched.
#[derive(Default)]
pub(crate) struct Watchdog {
    posted: Option<Instant>,
}

impl Watchdog {
    /// Posts it, unless one was posted so lately that it will still wait for the run.
    pub(crate) async fn post(&mut self, app: &App, run: &str) -> Result<()> {
        if self.posted.is_none_or(|posted| posted.elapsed() > app.settings.lease / 2) {
            let now = Instant::now();
            come_back(app, run, 0).await?;
            self.posted = Some(now);
        }
        Ok(())
    }
}

/// A lease lapses, and a watchdog then comes, well within two leases of a driver's death.
async fn come_back(app: &App, run: &str, round: u64) -> Result<()> {
    Message::Watch { run: run.to_owned(), round }.send(app, app.settings.lease * 2 / 3).await
}

pub(crate) async fn check(app: &Arc<App>, run: &str, round: u64) -> Result<()> {
    match Journal::of(&app.storage, run).last().await? {
        None if round < ROUNDS_OF_GRACE => return come_back(app, run, round + 1).await,
        None | Some(Entry::Finished(_)) => return Ok(()),
        Some(_) => {}
    }
    // Counting rounds keeps a duplicated message from doubling the watchdogs. The count rises only after
    // the next one is sent, so a crash in between can add a watchdog but never lose the last.
    let signals = Signals(run);
    if round >= app.store().read(&signals.key(ROUND)).await?.unwrap_or(0) {
        come_back(app, run, round + 1).await?;
        app.store().commit(vec![signals.put(ROUND, &(round + 1))]).await?;
    }
    driver::take_over(app, run).await
}
