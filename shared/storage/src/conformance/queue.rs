use std::time::{Duration, Instant};

use shopwright_protocol::Result;

use super::{assert_refused, eventually};
use crate::{Lane, MAX_DELAY, Queue};

pub async fn queue(queue: &dyn Queue) -> Result<()> {
    let next = |lane| eventually("a delivery", queue.receive(lane));

    // A receiver that is already waiting gets its own lane's message, and no other.
    queue.send(Lane::Jobs, "build ✓".into(), Duration::ZERO).await?;
    let send = queue.send(Lane::Watchdog, "look".into(), Duration::ZERO);
    let (watchdog, ()) = tokio::try_join!(next(Lane::Watchdog), send)?;
    assert_eq!((watchdog.body.as_str(), watchdog.attempt), ("look", 1));
    queue.finish(&watchdog).await?;

    // A message in flight is hidden, and a delayed one does not come early.
    let first = next(Lane::Jobs).await?;
    let sent = Instant::now();
    queue.send(Lane::Jobs, "later".into(), Duration::from_millis(600)).await?;
    let later = next(Lane::Jobs).await?;
    assert_eq!(later.body, "later");
    assert!(sent.elapsed() > Duration::from_millis(590));
    queue.finish(&later).await?;

    // A retry brings the message back, and counts.
    queue.retry(&first, Duration::ZERO).await?;
    let second = next(Lane::Jobs).await?;
    assert_eq!((second.body.as_str(), second.attempt), ("build ✓", 2));
    queue.finish(&second).await?;

    for (body, delay) in [("", Duration::ZERO), ("\u{1b}[31m", Duration::ZERO), ("late", MAX_DELAY * 2)] {
        assert_refused(queue.send(Lane::Jobs, body.into(), delay).await, "bad_message");
    }
    Ok(())
}
