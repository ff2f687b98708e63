//! Following a run from its start, whichever process drives it.

use std::{sync::Arc, time::Duration};

use shopwright_engine::{Entry, View};
use shopwright_protocol::{Event, Result};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use crate::{
    App,
    feed::{self, Feed},
    records::journal::{Journal, no_such_run},
};

/// Words that come within one frame of a screen are sent together.
const FRAME: Duration = Duration::from_millis(16);

pub(crate) struct Follower {
    app: Arc<App>,
    run: String,
    view: View,
    /// How many entries the view has had.
    read: usize,
    finished: bool,
    quiet_until: Option<Instant>,
}

impl Follower {
    pub(crate) fn new(app: Arc<App>, run: String) -> Self {
        Self { app, run, view: View::default(), read: 0, finished: false, quiet_until: None }
    }

    pub(crate) fn run(&self) -> &str {
        &self.run
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.finished
    }

    /// The next events, or `None` after the last. Cancel-safe.
    pub(crate) async fn next(&mut self) -> Result<Option<Vec<Event>>> {
        if let Some(instant) = self.quiet_until {
            sleep_until(instant).await;
        }
        while !self.finished {
            let events = match self.app.feeds.get(&self.run) {
                Some(feed) => self.read_feed(feed).await,
                None => self.read_store().await?,
            };
            if let Some(last) = events.last() {
                self.quiet_until = matches!(last, Event::TextDelta { .. }).then(|| Instant::now() + FRAME);
                return Ok(Some(events));
            }
        }
        // Lambda freezes the process when the stream ends, so the driver must have tidied up by then.
        if let Some(feed) = self.app.feeds.get(&self.run) {
            feed::closed(feed).await;
        }
        Ok(None)
    }

    /// What is new; or nothing, once there is reason to look again.
    async fn read_feed(&mut self, mut feed: watch::Receiver<Feed>) -> Vec<Event> {
        {
            let feed = feed.borrow_and_update();
            if let Some(new) = feed.entries.get(self.read..) {
                new.iter().for_each(|entry| self.push(entry));
                self.view.live(&feed.text, &feed.tools);
            }
        }
        let events = self.view.take();
        if events.is_empty() {
            _ = feed.changed().await;
        }
        events
    }

    async fn read_store(&mut self) -> Result<Vec<Event>> {
        let (journal, read) = (Journal::of(&self.app.storage, &self.run), self.read);
        let mut watch = journal.watch();
        journal.read_from(read).await?.iter().for_each(|entry| self.push(entry));
        let events = self.view.take();
        if events.is_empty() {
            // Its project may have been deleted meanwhile.
            if !journal.has(0).await? {
                return Err(no_such_run());
            }
            watch.changed().await;
        }
        Ok(events)
    }

    fn push(&mut self, entry: &Entry) {
        self.view.push(entry);
        self.read += 1;
        self.finished = matches!(entry, Entry::Finished(_));
    }
}
