//! What others have to say to a run's driver, which alone may write the journal.

use std::time::Duration;

use shopwright_protocol::Result;
use shopwright_storage::{Key, Store, Watch, Write};

use crate::{App, records::patiently};

/// Signals are deleted when their run ends. This catches any that a crash leaves.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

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
        super::commit(store, vec![self.put("stop", &true)]).await.map(drop)
    }

    pub(crate) async fn stop_requested(self, store: &dyn Store) -> Result<bool> {
        let key = self.key("stop");
        Ok(patiently(|| store.get(&key)).await?.is_some())
    }

    /// Also withdraws any job that is still going.
    pub(crate) async fn clear(self, app: &App, project: &str) -> Result<()> {
        let (partition, folder) = (self.partition(), self.folder(project));
        tokio::try_join!(app.store().delete_partition(&partition), app.storage.blobs.delete_prefix(&folder))
            .map(drop)
    }
}
