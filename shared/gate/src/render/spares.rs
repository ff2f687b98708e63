//! The databases of finished checks, each kept for a while for its own project's next one.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::database::Ready;

/// Each takes about 150 MB.
const MAX_SPARES: usize = 2;
const KEPT_FOR: Duration = Duration::from_mins(10);

/// Dropping the last clone stops them.
#[derive(Clone, Default)]
pub(crate) struct Spares(Arc<Mutex<VecDeque<Spare>>>);

struct Spare {
    project: String,
    database: Ready,
    _expiry: AbortOnDropHandle<()>,
}

impl Spares {
    pub(super) fn take(&self, project: &str) -> Option<Ready> {
        let mut spares = self.0.lock();
        let place = spares.iter().position(|spare| spare.project == project)?;
        spares.remove(place).map(|spare| spare.database)
    }

    pub(super) fn keep(&self, project: &str, database: Ready) {
        let (spares, name) = (Arc::downgrade(&self.0), project.to_owned());
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            spares.upgrade().and_then(|spares| Self(spares).take(&name));
        });
        let mut spares = self.0.lock();
        let is_full = spares.len() >= MAX_SPARES;
        spares.push_front(Spare {
            project: project.into(),
            database,
            _expiry: AbortOnDropHandle::new(expiry),
        });
        if let Some(oldest) = spares.pop_back_if(|_| is_full) {
            // Removing its files would hold the verdict up.
            tokio::task::spawn_blocking(move || drop(oldest));
        }
    }

    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }
}
