//! The runs that this process is driving, for clients that are attached to it: they get each word as it
//! comes, and need not read the journal back from the store.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use shopwright_engine::Entry;
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Feed {
    /// The journal, as far as it is stored.
    pub(crate) entries: Vec<Arc<Entry>>,
    /// All the text of the model call in flight.
    pub(crate) text: String,
    /// The tools that it has begun to call.
    pub(crate) tools: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Feeds(Mutex<HashMap<String, watch::Receiver<Feed>>>);

impl Feeds {
    /// The feed lasts as long as its sender.
    pub(crate) fn open(&self, run: &str, journal: Vec<Entry>) -> watch::Sender<Feed> {
        let entries = journal.into_iter().map(Arc::new).collect();
        let (sender, receiver) = watch::channel(Feed { entries, ..Feed::default() });
        self.0.lock().insert(run.to_owned(), receiver);
        sender
    }

    pub(crate) fn get(&self, run: &str) -> Option<watch::Receiver<Feed>> {
        self.0.lock().get(run).filter(|feed| is_open(feed)).cloned()
    }

    /// Frees the journals of the drivers that have ended.
    pub(crate) fn sweep(&self) {
        self.0.lock().retain(|_, feed| is_open(feed));
    }

    pub(crate) async fn drained(&self) {
        let any_open = || self.0.lock().values().find(|feed| is_open(feed)).cloned();
        while let Some(feed) = any_open() {
            closed(feed).await;
        }
    }
}

fn is_open(feed: &watch::Receiver<Feed>) -> bool {
    feed.has_changed().is_ok()
}

pub(crate) async fn closed(mut feed: watch::Receiver<Feed>) {
    while feed.changed().await.is_ok() {}
}
