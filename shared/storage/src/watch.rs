use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

/// Says when a partition is worth reading again. It may wake for nothing, but never misses a write.
pub struct Watch(Source);

enum Source {
    Writes(watch::Receiver<()>),
    Clock { period: Duration, next: Instant },
}

impl Watch {
    pub(crate) fn on_writes(writes: watch::Receiver<()>) -> Self {
        Self(Source::Writes(writes))
    }

    /// For a store that other processes write to, and that cannot tell of their writes.
    pub fn polling(period: Duration) -> Self {
        Self(Source::Clock { period, next: Instant::now() + period })
    }

    /// Returns once there may have been a write since the watch was made or last woke. Cancel-safe.
    pub async fn changed(&mut self) {
        match &mut self.0 {
            Source::Writes(writes) => {
                if writes.changed().await.is_err() {
                    // The store is gone, so nothing will be written again.
                    std::future::pending().await
                }
            }
            Source::Clock { period, next } => {
                sleep_until(*next).await;
                *next = Instant::now() + *period;
            }
        }
    }
}
