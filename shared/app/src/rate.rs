//! Sliding-window rate limits, kept in the store so that every process counts together.

use std::time::Duration;

use shopwright_protocol::{Error, Result};
use shopwright_storage::{Expect, Key, Store, Write};

use crate::App;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limit {
    pub(crate) count: usize,
    pub(crate) per: Duration,
}

/// When something was last done, as the store had it at one moment. Times are Unix milliseconds.
pub(crate) struct Window {
    key: Key,
    limits: Vec<Limit>,
    /// A plural noun.
    what: &'static str,
    times: Vec<i64>,
    unchanged: Expect,
}

impl Window {
    /// Under the user's limits on messages, for something of which a message may bring `each`.
    pub(crate) async fn of_user(app: &App, user: &str, what: &'static str, each: usize) -> Result<Self> {
        let limits = app.settings.conversation.message_limits(app.local.is_none());
        let limits = limits.map(|limit| Limit { count: limit.count * each, ..limit }).collect();
        Self::read(app.store(), Key::new(format!("user#{user}"), format!("rate#{what}")), limits, what).await
    }

    pub(crate) async fn read(
        store: &dyn Store,
        key: Key,
        limits: Vec<Limit>,
        what: &'static str,
    ) -> Result<Self> {
        let (times, unchanged) =
            if limits.is_empty() { (None, Expect::Anything) } else { store.read_versioned(&key).await? };
        Ok(Self { key, limits, what, times: times.unwrap_or_default(), unchanged })
    }

    /// Refuses if one more would pass a limit.
    pub(crate) fn check(&self, now: i64) -> Result<()> {
        let wait = |limit: &Limit| {
            let oldest_in_the_way = self.times.get(self.times.len().checked_sub(limit.count)?)?;
            Some((oldest_in_the_way + limit.per.as_millis() as i64 - now, *limit))
                .filter(|(wait, _)| *wait > 0)
        };
        let longest = self.limits.iter().filter_map(wait).max_by_key(|(wait, _)| *wait);
        let Some((wait, Limit { count, per })) = longest else { return Ok(()) };
        let seconds = (wait as u64).div_ceil(1000) as u32;
        let message = format!("The limit is {count} {} in {} seconds.", self.what, per.as_secs());
        Err(Error::rate_limited("rate_limited", message, seconds)
            .hint(format_args!("Try again in {seconds} seconds.")))
    }

    /// Counts one more, unless that would pass a limit. A refusal is not counted, so its wait is exact.
    pub(crate) async fn take(mut self, store: &dyn Store, now: i64) -> Result<()> {
        let Some(longest) = self.limits.iter().map(|limit| limit.per).max() else { return Ok(()) };
        loop {
            self.check(now)?;
            self.times.retain(|time| now - time < longest.as_millis() as i64);
            self.times.push(now);
            // The clocks of two processes may disagree a little.
            self.times.sort_unstable();
            if store.commit(vec![Write::put(self.key.clone(), &self.times).expect(self.unchanged)]).await? {
                return Ok(());
            }
            self = Self::read(store, self.key, self.limits, self.what).await?;
        }
    }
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
            let window = Window::read(&*store, key.clone(), limits.into(), "messages").await.unwrap();
            let outcome = window.take(&*store, second * 1000).await;
            assert_eq!(outcome.err().map(|error| error.retry_after.unwrap()), wait, "at {second}");
        }
    }
}
