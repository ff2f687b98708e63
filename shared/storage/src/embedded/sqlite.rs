use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, sync::Arc};

use rusqlite::Connection;
use shopwright_protocol::{Context, Result};
use tokio::sync::Mutex;

use crate::{FORMAT, item::newer_format};

/// With a write-ahead log and `synchronous = NORMAL`, a commit is a few `write` calls and no `fsync`.
/// It survives the death of the process; a power cut may drop the last commits, but never half of one.
const SETUP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA wal_autocheckpoint = 0;
    PRAGMA secure_delete = FAST;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS items (
        part TEXT NOT NULL,
        sort TEXT NOT NULL,
        version INTEGER NOT NULL,
        format INTEGER NOT NULL,
        expires_at INTEGER,
        value BLOB NOT NULL,
        PRIMARY KEY (part, sort)
    ) STRICT;
    CREATE INDEX IF NOT EXISTS items_by_expiry ON items (expires_at) WHERE expires_at IS NOT NULL;
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY,
        lane INTEGER NOT NULL,
        visible_at INTEGER NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0,
        receipt INTEGER,
        body TEXT NOT NULL
    ) STRICT;
    CREATE INDEX IF NOT EXISTS messages_by_time ON messages (lane, visible_at);
    UPDATE messages SET visible_at = 0, receipt = NULL WHERE receipt IS NOT NULL;
    COMMIT;
";

/// Rows. With those of a run, the log then stays at a few megabytes.
const CHANGES_PER_CHECKPOINT: u64 = 500;

/// The one connection, which the store and the queue share.
#[derive(Clone)]
pub(super) struct Sqlite(Arc<Mutex<Open>>);

struct Open {
    connection: Connection,
    checkpoint_at: u64,
}

impl Sqlite {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let opening = &format!("opening {}", path.display());
        if !path.exists() {
            // SQLite would let everyone read the file. Its log copies whatever mode it finds.
            File::options().append(true).create(true).mode(0o600).open(path).context(opening)?;
        }
        let connection = Connection::open(path).context(opening)?;
        let format: u32 =
            connection.pragma_query_value(None, "user_version", |row| row.get(0)).context(opening)?;
        if format > FORMAT {
            return Err(newer_format(&path.display().to_string(), format));
        }
        connection.execute_batch(SETUP).context(opening)?;
        if format < FORMAT {
            connection.pragma_update(None, "user_version", FORMAT).context(opening)?;
        }
        Ok(Self(Arc::new(Mutex::new(Open { connection, checkpoint_at: CHANGES_PER_CHECKPOINT }))))
    }

    /// Runs `work` where it is called: it takes microseconds, and handing it to a thread would take longer.
    /// Only a checkpoint waits for the disk, so that alone is done off the async threads.
    pub(super) async fn call<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut open = self.0.clone().lock_owned().await;
        let outcome = work(&mut open.connection).context("using the local store");
        if open.connection.total_changes() >= open.checkpoint_at {
            tokio::task::spawn_blocking(move || open.checkpoint());
        }
        outcome
    }
}

impl Open {
    /// If it fails, the log only grows until the next.
    fn checkpoint(&mut self) {
        self.checkpoint_at = self.connection.total_changes() + CHANGES_PER_CHECKPOINT;
        // The first write after it waits for the disk too, so one is made here.
        _ = self.connection.execute_batch(&format!("PRAGMA wal_checkpoint; PRAGMA user_version = {FORMAT}"));
    }
}
