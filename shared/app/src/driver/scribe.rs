//! The driver's hand on the journal, which also cuts a step short when it must.

use std::{sync::Arc, time::Duration};

use shopwright_engine::{Admission, Entry};
use shopwright_protocol::{Error, Result};
use shopwright_storage::Write;
use tokio::{
    sync::{Mutex, mpsc, watch},
    time::{Instant, sleep, sleep_until},
};

use super::{Interruption, Stepped, stop::StopSignal};
use crate::{App, feed::Feed, records::journal::Journal};

/// How often streamed text is journaled. Only clients of other processes wait for that.
const TEXT_BATCH: Duration = Duration::from_millis(400);

pub(super) struct Scribe {
    app: Arc<App>,
    stop: Arc<Mutex<StopSignal>>,
    project: String,
    journal: Journal,
    feed: watch::Sender<Feed>,
    /// How much of the feed's text is in the journal.
    said: usize,
    unread: Vec<Arc<Entry>>,
    /// When the step budget runs out.
    pub(super) deadline: Instant,
}

/// How a step that is under way reports its progress.
#[derive(Clone)]
pub(super) struct Voice {
    entries: mpsc::UnboundedSender<Entry>,
    feed: watch::Sender<Feed>,
}

impl Voice {
    pub(super) fn report(&self, entry: Entry) {
        _ = self.entries.send(entry);
    }

    /// The model's words go straight to attached clients, and to the journal in batches.
    pub(super) fn say(&self, text: &str) {
        self.feed.send_modify(|feed| feed.text.push_str(text));
    }

    pub(super) fn begin_call(&self, tool: &str) {
        self.feed.send_modify(|feed| feed.tools.push(tool.to_owned()));
    }
}

/// What may cut a step short.
#[derive(Clone, Copy)]
pub(super) struct Yields {
    pub(super) to_stop: bool,
    /// Only for a wait: work that is cut off would be done, and paid for, again.
    pub(super) to_the_deadline: bool,
}

impl Yields {
    pub(super) const WORK: Self = Self { to_stop: true, to_the_deadline: false };
    pub(super) const WAIT: Self = Self { to_stop: true, to_the_deadline: true };
}

impl Scribe {
    pub(super) fn new(app: Arc<App>, admission: &Admission, entries: Vec<Entry>) -> Self {
        let was_resumed = entries.last() == Some(&Entry::Resumed);
        Self {
            stop: Arc::new(StopSignal::new(app.clone(), &admission.run, was_resumed).into()),
            project: admission.project.clone(),
            journal: Journal::of(&app.storage, &admission.run),
            feed: app.feeds.open(&admission.run, entries),
            said: 0,
            unread: Vec::new(),
            deadline: Instant::now() + app.settings.step_budget,
            app,
        }
    }

    pub(super) async fn append(&mut self, entry: Entry) -> Result<()> {
        if self.append_with(entry, Vec::new()).await? { Ok(()) } else { Err(taken_over()) }
    }

    /// Appends and makes the other writes, all or nothing. `false` if one of the others was outdated.
    pub(super) async fn append_with(&mut self, entry: Entry, mut writes: Vec<Write>) -> Result<bool> {
        let number = self.feed.borrow().entries.len();
        writes.push(self.journal.write(&self.project, number, &entry).await?);
        if !self.app.store().commit(writes).await? {
            return if self.journal.has(number).await? { Err(taken_over()) } else { Ok(false) };
        }
        let entry = Arc::new(entry);
        self.feed.send_modify(|feed| {
            if matches!(*entry, Entry::Asked { .. } | Entry::Replied(_)) {
                feed.text.clear();
                feed.tools.clear();
                self.said = 0;
            }
            feed.entries.push(entry.clone());
        });
        self.unread.push(entry);
        Ok(true)
    }

    pub(super) fn take_unread(&mut self) -> Vec<Arc<Entry>> {
        std::mem::take(&mut self.unread)
    }

    pub(super) async fn save_text(&mut self) -> Result<()> {
        let batch = self.feed.borrow().text[self.said..].to_owned();
        if batch.is_empty() {
            return Ok(());
        }
        self.said += batch.len();
        self.append(Entry::Said(batch)).await
    }

    /// Does the work, journaling its progress. An append is never cut short, so the journal and this
    /// scribe agree however the work ends.
    pub(super) async fn attend<F: Future>(
        &mut self,
        yields: Yields,
        work: impl FnOnce(Voice) -> F,
    ) -> Stepped<F::Output> {
        let (entries, mut reports) = mpsc::unbounded_channel();
        let voice = Voice { entries, feed: self.feed.clone() };
        let (mut stop, deadline) = (self.stop.clone().lock_owned().await, self.deadline);
        let working = async {
            // The writing below ends when the last voice is dropped, which must not be before the work is.
            let voice = voice;
            Ok(tokio::select! {
                done = work(voice.clone()) => Ok(done),
                interruption = stop.comes(), if yields.to_stop => Err(interruption),
                () = sleep_until(deadline), if yields.to_the_deadline => Err(Interruption::OutOfTime),
            })
        };
        let writing = async {
            loop {
                tokio::select! {
                    report = reports.recv() => match report {
                        Some(entry) => self.append(entry).await?,
                        None => return Ok(()),
                    },
                    () = sleep(TEXT_BATCH) => self.save_text().await?,
                }
            }
        };
        let (done, ()) = tokio::try_join!(working, writing).map_err(Interruption::Retreat)?;
        if done.is_err() {
            self.save_text().await.map_err(Interruption::Retreat)?;
        }
        done
    }
}

fn taken_over() -> Error {
    Error::conflict("taken_over", "Another driver has taken the run over.")
}
