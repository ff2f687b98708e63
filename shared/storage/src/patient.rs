//! Storage that outlasts a passing fault, so that nothing above it has to try again.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use shopwright_protocol::{Error, Result};

use crate::{Blobs, Delivery, Item, Key, Lane, Queue, Range, Storage, Store, Watch, Write};

/// Tries again after a fault that may pass. The work must be safe to repeat.
pub async fn patiently<T, F: Future<Output = Result<T>>>(work: impl FnMut() -> F) -> Result<T> {
    let backoff = ExponentialBuilder::new().with_min_delay(Duration::from_millis(200)).with_factor(3.0);
    work.retry(backoff.with_jitter()).when(Error::is_transient).await
}

struct Patient(Storage);

impl Storage {
    #[must_use]
    pub fn patient(self) -> Self {
        let (vault, patient) = (self.vault.clone(), Arc::new(Patient(self)));
        Self { store: patient.clone(), blobs: patient.clone(), queue: patient, vault }
    }
}

#[async_trait]
impl Store for Patient {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        patiently(|| self.0.store.get(key)).await
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        patiently(|| self.0.store.range(range.clone())).await
    }

    /// A commit whose reply was lost recognises its own writes on the next try.
    async fn commit(&self, writes: Vec<Write>) -> Result<bool> {
        patiently(|| self.0.store.commit(writes.clone())).await
    }

    fn watch(&self, partition: &str) -> Watch {
        self.0.store.watch(partition)
    }
}

#[async_trait]
impl Blobs for Patient {
    fn break_even_bytes(&self) -> usize {
        self.0.blobs.break_even_bytes()
    }

    async fn put(&self, name: &str, bytes: Bytes) -> Result<()> {
        patiently(|| self.0.blobs.put(name, bytes.clone())).await
    }

    async fn get(&self, name: &str) -> Result<Option<Bytes>> {
        patiently(|| self.0.blobs.get(name)).await
    }

    async fn delete_prefix(&self, prefix: &str) -> Result<()> {
        patiently(|| self.0.blobs.delete_prefix(prefix)).await
    }

    async fn upload_url(&self, name: &str, size: u64) -> Result<Option<String>> {
        self.0.blobs.upload_url(name, size).await
    }
}

/// Only sending is tried again. A message that is not settled comes back by itself.
#[async_trait]
impl Queue for Patient {
    async fn send(&self, lane: Lane, body: String, delay: Duration) -> Result<()> {
        patiently(|| self.0.queue.send(lane, body.clone(), delay)).await
    }

    async fn receive(&self, lane: Lane) -> Result<Delivery> {
        self.0.queue.receive(lane).await
    }

    async fn finish(&self, delivery: &Delivery) -> Result<()> {
        self.0.queue.finish(delivery).await
    }

    async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<()> {
        self.0.queue.retry(delivery, delay).await
    }
}
