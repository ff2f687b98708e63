use std::time::Duration;

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, params};
use shopwright_protocol::Result;
use tokio::{sync::watch, time::timeout};

use super::sqlite::Sqlite;
use crate::{Delivery, Lane, Queue, check_message, unix_millis, unix_millis_in};

/// How long a receiver may keep a message without a word. It is longer than any job may take.
const VISIBILITY: Duration = Duration::from_secs(20 * 60);
/// Timers stand still while a laptop sleeps and the wall clock does not, so no wait is longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

const SEND: &str = "INSERT INTO messages (lane, visible_at, body) VALUES (?1, ?2, ?3)";
const NEXT: &str = "SELECT id, visible_at FROM messages WHERE lane = ?1 ORDER BY visible_at, id LIMIT 1";
const TAKE: &str = "
    UPDATE messages SET visible_at = ?2, attempts = attempts + 1, receipt = random() WHERE id = ?1
    RETURNING body, attempts, receipt";
const FINISH: &str = "DELETE FROM messages WHERE id = ?1 AND receipt = ?2";
const RETRY: &str = "UPDATE messages SET visible_at = ?3, receipt = NULL WHERE id = ?1 AND receipt = ?2";

pub(super) struct SqliteQueue {
    sqlite: Sqlite,
    /// By lane.
    arrivals: [watch::Sender<()>; 2],
}

enum Next {
    Ready(Delivery),
    Wait(Duration),
}

impl SqliteQueue {
    pub(super) fn new(sqlite: Sqlite) -> Self {
        Self { sqlite, arrivals: Default::default() }
    }

    /// Runs a statement that makes a message visible at a new time, and wakes the lane's receivers.
    async fn schedule(
        &self,
        lane: Lane,
        statement: impl FnOnce(&mut Connection) -> rusqlite::Result<usize>,
    ) -> Result<()> {
        self.sqlite.call(statement).await?;
        self.arrivals[lane as usize].send_replace(());
        Ok(())
    }
}

#[async_trait]
impl Queue for SqliteQueue {
    async fn send(&self, lane: Lane, body: String, delay: Duration) -> Result<()> {
        check_message(&body, delay)?;
        let row = (lane as u8, unix_millis_in(delay), body);
        self.schedule(lane, move |db| db.prepare_cached(SEND)?.execute(row)).await
    }

    async fn receive(&self, lane: Lane) -> Result<Delivery> {
        loop {
            let mut arrivals = self.arrivals[lane as usize].subscribe();
            match self.sqlite.call(move |db| take(db, lane)).await? {
                Next::Ready(delivery) => return Ok(delivery),
                Next::Wait(wait) => drop(timeout(wait.min(LONGEST_WAIT), arrivals.changed()).await),
            }
        }
    }

    async fn finish(&self, delivery: &Delivery) -> Result<()> {
        let row = split_receipt(delivery);
        self.sqlite.call(move |db| db.prepare_cached(FINISH)?.execute(row).map(drop)).await
    }

    async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<()> {
        let (id, receipt) = split_receipt(delivery);
        let row = (id, receipt, unix_millis_in(delay));
        self.schedule(delivery.lane, move |db| db.prepare_cached(RETRY)?.execute(row)).await
    }
}

fn take(db: &mut Connection, lane: Lane) -> rusqlite::Result<Next> {
    let first = db.prepare_cached(NEXT)?.query_row([lane as u8], |row| row.try_into()).optional()?;
    let Some((id, visible_at)): Option<(i64, i64)> = first else { return Ok(Next::Wait(LONGEST_WAIT)) };
    if let Ok(millis @ 1..) = u64::try_from(visible_at - unix_millis()) {
        return Ok(Next::Wait(Duration::from_millis(millis)));
    }
    db.prepare_cached(TAKE)?.query_one(params![id, unix_millis_in(VISIBILITY)], |row| {
        let (body, attempt, receipt): (String, u32, i64) = row.try_into()?;
        Ok(Next::Ready(Delivery { lane, body, attempt, receipt: format!("{id} {receipt}") }))
    })
}

/// The row and the random number that `take` gave it. A stale or foreign receipt matches no row.
fn split_receipt(delivery: &Delivery) -> (Option<i64>, Option<i64>) {
    let (id, receipt) = delivery.receipt.split_once(' ').unwrap_or_default();
    (id.parse().ok(), receipt.parse().ok())
}
