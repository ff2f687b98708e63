//! Storage that fails, or kills its process, at a chosen call, and that delivers every queue message twice.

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
use shopwright_protocol::{Error, Result};
use shopwright_storage::{Blobs, Delivery, Item, Key, Lane, Queue, Range, Storage, Store, Watch, Write};
use tokio_util::sync::CancellationToken;

/// How many writes fail before someone makes room on a full disk.
const WRITES_TO_A_FULL_DISK: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    /// Points before and after each write are counted. Every outside effect of a run, such as a model
    /// call or a push, lies between two writes, so these are also the points before and after each effect.
    Crash,
    /// A read or a write is turned away.
    Outage,
    /// A write is made, and reported as failed.
    LostReply,
    FullDisk,
}

pub(crate) struct Tripwire {
    real: Storage,
    mishap: Mishap,
    trips_at: usize,
    points: AtomicUsize,
    pub(crate) tripped: CancellationToken,
}

impl Tripwire {
    pub(crate) fn new(mishap: Mishap, trips_at: usize, real: &Storage) -> Arc<Self> {
        Arc::new(Self { real: real.clone(), mishap, trips_at, points: 0.into(), tripped: Default::default() })
    }

    pub(crate) fn at(point: usize, real: &Storage) -> Arc<Self> {
        Self::new(Mishap::Crash, point, real)
    }

    pub(crate) fn storage(self: &Arc<Self>) -> Storage {
        Storage { store: self.clone(), blobs: self.clone(), queue: self.clone(), ..self.real.clone() }
    }

    /// A point at which one of these mishaps can happen.
    async fn point(&self, possible: &[Mishap]) -> Result<()> {
        if !possible.contains(&self.mishap) {
            return Ok(());
        }
        let Some(since) = self.points.fetch_add(1, Ordering::SeqCst).checked_sub(self.trips_at) else {
            return Ok(());
        };
        self.tripped.cancel();
        match self.mishap {
            Mishap::Crash => pending().await,
            Mishap::FullDisk if since < WRITES_TO_A_FULL_DISK => Err(Error::internal("The disk is full.")),
            Mishap::Outage | Mishap::LostReply if since == 0 => {
                Err(Error::unavailable("outage", "No answer."))
            }
            _ => Ok(()),
        }
    }

    async fn reading<T>(&self, read: impl Future<Output = Result<T>>) -> Result<T> {
        self.point(&[Mishap::Outage]).await?;
        read.await
    }

    async fn around<T>(&self, write: impl Future<Output = Result<T>>) -> Result<T> {
        self.point(&[Mishap::Crash, Mishap::Outage, Mishap::FullDisk]).await?;
        let written = write.await;
        self.point(&[Mishap::Crash, Mishap::LostReply]).await?;
        written
    }
}

#[async_trait]
impl Store for Tripwire {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        self.reading(self.real.store.get(key)).await
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        self.reading(self.real.store.range(range)).await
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
        self.reading(self.real.blobs.get(name)).await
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
