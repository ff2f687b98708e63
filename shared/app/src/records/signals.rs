//! What others have to say to a run's driver, which alone may write the journal.

use std::time::Duration;

use shopwright_protocol::Result;
use shopwright_storage::{Key, Range, Store, Watch, Write, unix_millis_in};

use crate::{App, app::now};

/// Signals are deleted when their run ends. This catches any that a crash leaves.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);
/// Both hold the time at which the run is to stop, and one read finds either.
const STOP: &str = "stop";
const STOP_UNLESS_BACK: &str = "stop-unless-back";

#[derive(Clone, Copy)]
pub(crate) struct Signals<'a>(pub(crate) &'a str);

impl Signals<'_> {
    fn partition(self) -> String {
        format!("signals#{}", self.0)
    }

    pub(crate) fn key(self, name: impl Into<String>) -> Key {
        Key::new(self.partition(), name)
    }

    pub(crate) fn put(self, name: impl Into<String>, value: &impl serde::Serialize) -> Write {
        Write::put(self.key(name), value).expires_in(LIFETIME)
    }

    pub(crate) fn watch(self, store: &dyn Store) -> Watch {
        store.watch(&self.partition())
    }

    /// The blobs that belong to the signals.
    pub(crate) fn folder(self, project: &str) -> String {
        format!("projects/{project}/signals/{}", self.0)
    }

    pub(crate) fn driver_lease(self) -> Key {
        self.key("driver")
    }

    pub(crate) async fn request_stop(self, store: &dyn Store) -> Result<()> {
        store.commit(vec![self.put(STOP, &0)]).await.map(drop)
    }

    /// Stops the run after a while, unless its owner is back by then.
    pub(crate) async fn owner_left(self, store: &dyn Store, grace: Duration) -> Result<()> {
        store.commit(vec![self.put(STOP_UNLESS_BACK, &unix_millis_in(grace))]).await.map(drop)
    }

    pub(crate) async fn owner_is_back(self, store: &dyn Store) -> Result<()> {
        store.delete(self.key(STOP_UNLESS_BACK)).await
    }

    /// `None` if nobody has asked the run to stop.
    pub(crate) async fn time_until_stop(self, store: &dyn Store) -> Result<Option<Duration>> {
        let due: Vec<u64> = store.list(Range::prefix(self.partition(), STOP)).await?;
        Ok(due.into_iter().min().map(|due| Duration::from_millis(due.saturating_sub(now()))))
    }

    pub(crate) async fn stop_requested(self, store: &dyn Store) -> Result<bool> {
        Ok(self.time_until_stop(store).await? == Some(Duration::ZERO))
    }

    /// Also withdraws any job that is still going.
    pub(crate) async fn clear(self, app: &App, project: &str) -> Result<()> {
        let (partition, folder) = (self.partition(), self.folder(project));
        tokio::try_join!(app.store().delete_partition(&partition), app.storage.blobs.delete_prefix(&folder))
            .map(drop)
    }
}
