//! What every form of each port must do. Each function panics at the first difference.
//!
//! Names are random, so the suite can run again on the same storage. The queues must be otherwise idle.

mod blobs;
mod queue;
mod store;
mod vault;

use std::time::Duration;

pub use blobs::blobs;
pub use queue::queue;
use shopwright_protocol::Result;
pub use store::store;
pub use vault::vault;

fn unique(name: &str) -> String {
    format!("{name}-{:016x}", rand::random::<u64>())
}

async fn eventually<T>(what: &str, future: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(60), future).await;
    outcome.unwrap_or_else(|_| panic!("{what} never happened"))
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, code: &str) {
    assert_eq!(result.err().map(|error| error.code.to_string()).as_deref(), Some(code));
}
