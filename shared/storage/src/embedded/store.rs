use std::collections::HashMap;

use async_trait::async_trait;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use shopwright_protocol::Result;
use tokio::sync::watch;

use super::sqlite::Sqlite;
use crate::{
    Action, Expect, FORMAT, Item, Key, Range, Store, Version, Watch, Write, check_writes, unix_millis,
};

/// A query over the items that have not expired by the time `?1`.
macro_rules! select_live {
    ($columns:literal, $rest:literal) => {
        concat!("SELECT ", $columns, " FROM items WHERE (expires_at IS NULL OR expires_at > ?1) AND ", $rest)
    };
}

const GET: &str = select_live!("part, sort, version, format, value", "part = ?2 AND sort = ?3");
const GET_VERSION: &str = select_live!("version", "part = ?2 AND sort = ?3");
const FORWARDS: &str = select_live!(
    "part, sort, version, format, value",
    "part = ?2 AND sort BETWEEN ?3 AND ?4 AND sort IS NOT ?5 ORDER BY sort"
);
const BACKWARDS: &str = select_live!(
    "part, sort, version, format, value",
    "part = ?2 AND sort BETWEEN ?3 AND ?4 AND sort IS NOT ?5 ORDER BY sort DESC"
);
const PUT: &str = "
    INSERT INTO items (part, sort, version, format, expires_at, value) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT DO UPDATE SET version = ?3, format = ?4, expires_at = ?5, value = ?6";
const DELETE: &str = "DELETE FROM items WHERE part = ?1 AND sort = ?2";
const SWEEP: &str = "DELETE FROM items WHERE expires_at <= ?1";

/// About one commit in this many also clears away expired items.
const SWEEP_ODDS: u32 = 256;

pub(super) struct SqliteStore {
    sqlite: Sqlite,
    watchers: Mutex<HashMap<String, watch::Sender<()>>>,
}

impl SqliteStore {
    pub(super) fn new(sqlite: Sqlite) -> Self {
        Self { sqlite, watchers: Mutex::default() }
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        key.check()?;
        let Key { partition, sort } = key;
        let read = |db: &mut Connection| {
            db.prepare_cached(GET)?.query_row(params![unix_millis(), partition, sort], item).optional()
        };
        self.sqlite.call(read).await?.transpose()
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        let (low, high) = range.bounds()?;
        let read = move |db: &mut Connection| {
            db.prepare_cached(if range.reversed { BACKWARDS } else { FORWARDS })?
                .query_map(params![unix_millis(), range.partition, low, high, range.after], item)?
                .take(range.limit)
                .collect()
        };
        self.sqlite.call(read).await?
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<bool> {
        check_writes(&writes)?;
        let committed = self.sqlite.call(|db| transact(db, &writes)).await?;
        if committed {
            let watchers = self.watchers.lock();
            let changes = writes.iter().filter(|write| !matches!(write.action, Action::Check));
            for watcher in changes.filter_map(|write| watchers.get(&write.key.partition)) {
                watcher.send_replace(());
            }
        }
        Ok(committed)
    }

    fn watch(&self, partition: &str) -> Watch {
        let mut watchers = self.watchers.lock();
        if watchers.len() == watchers.capacity() {
            watchers.retain(|_, watcher| !watcher.is_closed());
        }
        Watch::on_writes(watchers.entry(partition.to_owned()).or_default().subscribe())
    }
}

fn transact(db: &mut Connection, writes: &[Write]) -> rusqlite::Result<bool> {
    let now = unix_millis();
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut all_met = true;
    for write in writes.iter().filter(|write| write.expected != Expect::Anything) {
        let current = transaction
            .prepare_cached(GET_VERSION)?
            .query_row(params![now, write.key.partition, write.key.sort], |row| version(row, 0))
            .optional()?;
        if current == Some(write.version()) {
            return Ok(true);
        }
        all_met &= write.expected.is_met_by(current);
    }
    if !all_met {
        return Ok(false);
    }
    for write in writes {
        let Key { partition, sort } = &write.key;
        match &write.action {
            Action::Put(value) => {
                let version = write.version().0.cast_signed();
                let row = params![partition, sort, version, FORMAT, write.expires_at, value.as_ref()];
                transaction.prepare_cached(PUT)?.execute(row)?;
            }
            Action::Delete => {
                transaction.prepare_cached(DELETE)?.execute([partition, sort])?;
            }
            Action::Check => {}
        }
    }
    if rand::random_ratio(1, SWEEP_ODDS) {
        transaction.prepare_cached(SWEEP)?.execute([now])?;
    }
    transaction.commit()?;
    Ok(true)
}

fn version(row: &Row<'_>, column: usize) -> rusqlite::Result<Version> {
    row.get(column).map(|bits: i64| Version(bits.cast_unsigned()))
}

fn item(row: &Row<'_>) -> rusqlite::Result<Result<Item>> {
    let key = Key { partition: row.get(0)?, sort: row.get(1)? };
    Ok(Item::stored(key, version(row, 2)?, row.get(3)?, row.get::<_, Vec<u8>>(4)?.into()))
}
