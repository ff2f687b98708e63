//! The four storage ports, and the forms of them that run inside one process.
//!
//! Journals, leases, the ledger and rate limits are written once, above these ports. The embedded forms
//! keep to the limits of the AWS ones, so a local run cannot hide a fault that AWS would show.

mod blobs;
pub mod conformance;
mod embedded;
mod item;
mod patient;
mod queue;
mod range;
mod store;
mod vault;
mod watch;
mod write;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

pub use blobs::{Blobs, check_blob_name};
pub use item::{FORMAT, Item, Key, Version};
pub use patient::patiently;
pub use queue::{Delivery, Lane, MAX_DELAY, Queue, check_message};
pub use range::Range;
pub use store::Store;
pub use vault::{Cipher, Sealed, Vault};
pub use watch::Watch;
pub use write::{Action, Expect, MAX_VALUE_BYTES, MAX_WRITES, Write, check_writes};

/// One of each port.
#[derive(Clone)]
pub struct Storage {
    pub store: Arc<dyn Store>,
    pub blobs: Arc<dyn Blobs>,
    pub queue: Arc<dyn Queue>,
    pub vault: Arc<dyn Vault>,
}

/// The wall-clock time `delay` from now, in milliseconds since the Unix epoch.
pub fn unix_millis_in(delay: Duration) -> i64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    i64::try_from(now.saturating_add(delay).as_millis()).unwrap_or(i64::MAX)
}

pub fn unix_millis() -> i64 {
    unix_millis_in(Duration::ZERO)
}
