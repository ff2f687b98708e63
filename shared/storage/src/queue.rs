use std::time::Duration;

use async_trait::async_trait;
use shopwright_protocol::{Error, Result};

/// The longest that SQS can hold a new message back.
pub const MAX_DELAY: Duration = Duration::from_secs(900);
const MAX_BODY_BYTES: usize = 1024 * 1024;

/// Watchdogs have a lane of their own, so that a backlog of builds cannot delay a takeover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Jobs,
    Watchdog,
}

#[derive(Clone, Debug)]
pub struct Delivery {
    pub lane: Lane,
    pub body: String,
    /// 1 for the first delivery.
    pub attempt: u32,
    /// The queue's own name for this delivery.
    pub receipt: String,
}

/// Delivers each message at least once, in no promised order. On AWS, delays round up to whole seconds.
#[async_trait]
pub trait Queue: Send + Sync {
    async fn send(&self, lane: Lane, body: String, delay: Duration) -> Result<()>;

    /// Waits for a message, which stays hidden from others until it is retried or its receiver is presumed
    /// dead. That also goes for a message taken just as this future is dropped.
    async fn receive(&self, lane: Lane) -> Result<Delivery>;

    async fn finish(&self, delivery: &Delivery) -> Result<()>;

    async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<()>;
}

/// Refuses a message that SQS would refuse. Every `Queue` calls this first.
pub fn check_message(body: &str, delay: Duration) -> Result<()> {
    let fault = if body.is_empty() || body.len() > MAX_BODY_BYTES {
        format!("must be 1 to {MAX_BODY_BYTES} bytes long, not {}", body.len())
    } else if body.contains(|c| c < ' ' && !matches!(c, '\t' | '\n' | '\r')) {
        "cannot hold control characters".to_owned()
    } else if delay > MAX_DELAY {
        format!("can be delayed by {MAX_DELAY:?} at most, not {delay:?}")
    } else {
        return Ok(());
    };
    Err(Error::invalid("bad_message", format!("A queued message {fault}.")))
}
