//! Sliding-window rate limits, kept in the store so that every process counts together.

use std::time::Duration;

use shopwright_protocol::{Error, Result};
use shopwright_storage::{Key, Store, unix_millis};

use crate::App;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limit {
    pub(crate) count: usize,
    pub(crate) per: Duration,
}

/// Counts against the user's limits on messages, for something of which a message may bring `each`.
pub(crate) async fn take_for_user(app: &App, user: &str, what: &str, each: usize) -> Result<()> {
    let limits = app.settings.conversation.message_limits(app.local.is_none());
    let limits: Vec<Limit> = limits.map(|limit| Limit { count: limit.count * each, ..limit }).collect();
    take(app.store(), &Key::new(format!("user#{user}"), format!("rate#{what}")), &limits, what, unix_millis())
        .await
}

/// Counts one more of `what` (a plural noun) at `now`, in Unix milliseconds, unless that would pass a limit.
/// A refusal is not counted, so its wait is exact.
pub(crate) async fn take(store: &dyn Store, key: &Key, limits: &[Limit], what: &str, now: i64) -> Result<()> {
    let Some(longest) = limits.iter().map(|limit| limit.per.as_millis() as i64).max() else { return Ok(()) };
    let count = |times: Option<Vec<i64>>| {
        let mut times = times.unwrap_or_default();
        times.retain(|time| now - time < longest);
        let wait = |limit: &Limit| {
            let oldest_in_the_way = times.get(times.len().checked_sub(limit.count)?)?;
            Some((oldest_in_the_way + limit.per.as_millis() as i64 - now, *limit))
                .filter(|(wait, _)| *wait > 0)
        };
        if let Some((wait, limit)) = limits.iter().filter_map(wait).max_by_key(|(wait, _)| *wait) {
            let seconds = (wait as u64).div_ceil(1000) as u32;
            let message = format!("The limit is {} {what} in {} seconds.", limit.count, limit.per.as_secs());
            return Err(Error::rate_limited("rate_limited", message, seconds)
                .hint(format_args!("Try again in {seconds} seconds.")));
        }
        times.push(now);
        // The clocks of two processes may disagree a little.
        times.sort_unstable();
        Ok(times)
    };
    store.update(key, count).await.map(drop)
}

#[cfg(test)]
mod tests {
    use shopwright_storage::Storage;

    use super::*;

    #[tokio::test]
    async fn each_window_slides_and_says_how_long_to_wait() {
        let home = tempfile::tempdir().unwrap();
        let store = Storage::embedded(home.path()).unwrap().store;
        let limits =
            [(2, 60), (3, 3600)].map(|(count, seconds)| Limit { count, per: Duration::from_secs(seconds) });
        let key = Key::new("user", "rate");
        for (second, wait) in
            [(0, None), (10, None), (20, Some(40)), (60, None), (61, Some(3539)), (3600, None)]
        {
            let outcome = take(&*store, &key, &limits, "messages", second * 1000).await;
            assert_eq!(outcome.err().map(|error| error.retry_after.unwrap()), wait, "at {second}");
        }
    }
}
