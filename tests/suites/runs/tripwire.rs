//! Storage that kills its process at a chosen write, and delivers every queue message twice.

use std::{
    future::pending,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use bytes::Bytes;
use shopwright_protocol::Result;
use shopwright_storage::{Blobs, Delivery, Item, Key, Lane, Queue, Range, Storage, Store, Watch, Write};
use tokio_util::sync::CancellationToken;

/// Every outside effect of a run, such as a model call or a push, lies between two writes. So the points
/// before and after each write are also those before and after each effect.
pub(crate) struct Tripwire {
    real: Storage,
    trips_at: usize,
    points: AtomicUsize,
    pub(crate) tripped: CancellationToken,
}

impl Tripwire {
    pub(crate) fn at(point: usize, real: &Storage) -> Arc<Self> {
        Arc::new(Self {
            real: real.clone(),
            trips_at: point,
            points: 0.into(),
            tripped: CancellationToken::new(),
        })
    }

    pub(crate) fn storage(self: &Arc<Self>) -> Storage {
        Storage { store: self.clone(), blobs: self.clone(), queue: self.clone(), ..self.real.clone() }
    }

    async fn point(&self) {
        if self.points.fetch_add(1, Ordering::SeqCst) >= self.trips_at {
            self.tripped.cancel();
            pending().await
        }
    }

    async fn around<T>(&self, write: impl Future<Output = T>) -> T {
        self.point().await;
        let written = write.await;
        self.point().await;
        written
    }
}

#[async_trait]
impl Store for Tripwire {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        self.real.store.get(key).await
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        self.real.store.range(range).await
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<bool> {
        self.around(self.real.store.commit(writes)).await
    }

    fn watch(&self, partition: &str) -> Watch {
        self.real.store.watch(partition)
    }
}

#[async_trait]
impl Blobs for Tripwire {
    async fn put(&self, name: &str, bytes: Bytes) -> Result<()> {
        self.around(self.real.blobs.put(name, bytes)).await
    }

    async fn get(&self, name: &str) -> Result<Option<Bytes>> {
        self.real.blobs.get(name).await
    }

    async fn delete_prefix(&self, prefix: &str) -> Result<()> {
        self.around(self.real.blobs.delete_prefix(prefix)).await
    }
}

#[async_trait]
impl Queue for Tripwire {
    async fn send(&self, lane: Lane, body: String, delay: Duration) -> Result<()> {
        self.around(self.real.queue.send(lane, body.clone(), delay)).await?;
        self.real.queue.send(lane, body, delay).await
    }

    async fn receive(&self, lane: Lane) -> Result<Delivery> {
        self.real.queue.receive(lane).await
    }

    async fn finish(&self, delivery: &Delivery) -> Result<()> {
        self.real.queue.finish(delivery).await
    }

    async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<()> {
        self.real.queue.retry(delivery, delay).await
    }
}
