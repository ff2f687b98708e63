//! What travels on the queue, and the loop that takes it off in a process with no Lambda to do that.

use std::{sync::Arc, time::Duration};

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Result};
use shopwright_storage::{Delivery, Lane};

use crate::{App, driver, jobs, purge, watchdog};

const RETRY_DELAY: Duration = Duration::from_secs(2);

/// Messages only point at what is in the store, so any of them can be delivered twice.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Message {
    Job {
        run: String,
        job: String,
    },
    Watch {
        run: String,
        round: u64,
    },
    /// A driver has run out of time, and left its run to whoever gets this.
    HandOn {
        run: String,
    },
    Purge {
        project: String,
    },
}

impl Message {
    pub(crate) async fn send(&self, app: &App, delay: Duration) -> Result<()> {
        let lane = if matches!(self, Self::Job { .. }) { Lane::Jobs } else { Lane::Watchdog };
        let body = serde_json::to_string(self).context("encoding a queue message")?;
        app.storage.queue.send(lane, body.clone(), delay).await
    }
}

impl App {
    /// Does what one queue message asks. After an error, it should be delivered again.
    pub async fn handle(self: &Arc<Self>, body: &str) -> Result<()> {
        match serde_json::from_str(body).context("reading a queue message")? {
            Message::Job { run, job } => jobs::execute(self, &run, &job).boxed().await,
            Message::Watch { run, round } => watchdog::check(self, &run, round).await,
            Message::HandOn { run } => driver::take_over(self, &run).await,
            Message::Purge { project } => purge::purge(self, &project).boxed().await,
        }
    }

    /// Handles queue messages in the background until the app is halted.
    pub fn start_workers(self: &Arc<Self>) {
        for lane in [Lane::Jobs, Lane::Watchdog] {
            let app = self.clone();
            self.spawn(async move {
                loop {
                    match app.storage.queue.receive(lane).await {
                        Ok(delivery) => app.spawn(app.clone().settle(delivery)),
                        Err(error) => {
                            tracing::warn!(%error, "cannot read the queue");
                            tokio::time::sleep(RETRY_DELAY).await;
                        }
                    }
                }
            });
        }
    }

    /// Handles a message and says whether it is done with. If not, it comes back after a pause.
    pub async fn deliver(self: &Arc<Self>, delivery: &Delivery) -> bool {
        let Err(error) = self.handle(&delivery.body).await else { return true };
        tracing::warn!(%error, body = delivery.body, "a queue message will be tried again");
        if let Err(error) = self.storage.queue.retry(delivery, RETRY_DELAY * delivery.attempt.min(100)).await
        {
            tracing::warn!(%error, "cannot hasten a queue message's return");
        }
        false
    }

    async fn settle(self: Arc<Self>, delivery: Delivery) {
        if self.deliver(&delivery).await
            && let Err(error) = self.storage.queue.finish(&delivery).await
        {
            tracing::warn!(%error, "cannot settle a queue message");
        }
    }
}
