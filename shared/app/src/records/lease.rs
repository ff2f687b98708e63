//! A claim that lapses unless it is renewed, which is how a dead process's work becomes another's.

use shopwright_protocol::Result;
use shopwright_storage::{Expect, Key, Write};

use crate::App;

pub(crate) struct Lease {
    key: Key,
    held: Expect,
}

impl Lease {
    /// The lease, and the write that takes it, for a commit that does more than that.
    pub(crate) fn propose(app: &App, key: Key, expected: Expect) -> (Self, Write) {
        let write = Write::put(key.clone(), &app.process).expect(expected).expires_in(app.settings.lease);
        (Self { key, held: Expect::Version(write.version()) }, write)
    }

    /// `None` while a live process holds it.
    pub(crate) async fn take(app: &App, key: Key) -> Result<Option<Self>> {
        match Self::vacancy(app, &key).await? {
            Some(expected) => Self::write(app, key, expected).await,
            None => Ok(None),
        }
    }

    pub(crate) async fn is_held(app: &App, key: &Key) -> Result<bool> {
        Ok(Self::vacancy(app, key).await?.is_none())
    }

    /// What to expect at `key` when taking it, if it can be taken.
    async fn vacancy(app: &App, key: &Key) -> Result<Option<Expect>> {
        let (holder, current) = app.store().read_versioned::<String>(key).await?;
        Ok(holder.is_none_or(|holder| app.settings.sole_process && holder != app.process).then_some(current))
    }

    async fn write(app: &App, key: Key, expected: Expect) -> Result<Option<Self>> {
        let (lease, write) = Self::propose(app, key, expected);
        Ok(app.store().commit(vec![write]).await?.then_some(lease))
    }

    /// Does the work while keeping the lease, then gives it up. `None` if it was lost first.
    pub(crate) async fn hold<T>(mut self, app: &App, work: impl Future<Output = T>) -> Option<T> {
        let done = tokio::select! {
            done = work => done,
            () = self.keep(app) => return None,
        };
        // If this fails, the lease lapses by itself.
        _ = app.store().commit(vec![Write::delete(self.key).expect(self.held)]).await;
        Some(done)
    }

    /// Returns only once the lease is lost.
    async fn keep(&mut self, app: &App) {
        loop {
            tokio::time::sleep(app.settings.lease / 3).await;
            // A laptop that slept finds its lease lapsed, but taken by nobody.
            let renewed = match Self::write(app, self.key.clone(), self.held).await {
                Ok(None) => Self::write(app, self.key.clone(), Expect::Absent).await,
                renewed => renewed,
            };
            match renewed {
                Ok(Some(lease)) => *self = lease,
                Ok(None) | Err(_) => return,
            }
        }
    }
}
