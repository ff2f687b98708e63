//! The driver's ear for Stop. It lasts from step to step, so that a short step reads nothing.

use std::{sync::Arc, time::Duration};

use shopwright_storage::Watch;
use tokio::time::timeout;

use super::Interruption;
use crate::{App, records::signals::Signals};

pub(super) struct StopSignal {
    app: Arc<App>,
    run: String,
    watch: Watch,
    /// Whether the store may hold a Stop.
    is_worth_reading: bool,
}

impl StopSignal {
    /// Nobody can have stopped a run that has only just been admitted.
    pub(super) fn new(app: Arc<App>, run: &str, was_resumed: bool) -> Self {
        Self { watch: Signals(run).watch(app.store()), app, run: run.into(), is_worth_reading: was_resumed }
    }

    /// Cancel-safe.
    pub(super) async fn comes(&mut self) -> Interruption {
        loop {
            if !self.is_worth_reading {
                self.watch.changed().await;
                self.is_worth_reading = true;
            }
            match Signals(&self.run).time_until_stop(self.app.store()).await {
                Ok(Some(Duration::ZERO)) => return Interruption::Stop,
                Ok(Some(grace)) => _ = timeout(grace, self.watch.changed()).await,
                Ok(None) => self.is_worth_reading = false,
                Err(error) => return Interruption::Retreat(error),
            }
        }
    }
}
