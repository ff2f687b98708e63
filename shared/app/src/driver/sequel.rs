//! The steps after the commit: scans, domains, previews and deploys.

use std::time::Duration;

use shopwright_engine::{Entry, Errand, Followed};

use super::{Driver, Interruption, Stepped};
use crate::jobs::Ticket;

/// The queue counts its delays in whole seconds.
const SHORTEST_HAND_ON: Duration = Duration::from_secs(1);

impl Driver {
    pub(super) async fn follow(&mut self, errand: &Errand, after: Duration) -> Stepped<Entry> {
        // The queue does the waiting for a host's build, so that no Lambda is held for it.
        if after >= SHORTEST_HAND_ON {
            return Err(Interruption::NotDue(after));
        }
        tokio::time::sleep(after).await;
        match self.wait_for(&Ticket::new(&self.state.admission, errand)?).await {
            Err(Interruption::Failure(error)) => Ok(Entry::Followed(Followed::Failed(error))),
            followed => followed.map(Entry::Followed),
        }
    }
}
