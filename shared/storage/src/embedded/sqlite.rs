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

/// The one connection, which the store and the queue share.
#[derive(Clone)]
pub(super) struct Sqlite(Arc<Mutex<Connection>>);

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
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Runs `work` off the async threads, where a checkpoint or a cold page may wait for the disk.
    /// Callers queue on an async lock, so any number of them take up one thread.
    pub(super) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut connection = self.0.clone().lock_owned().await;
        let outcome = tokio::task::spawn_blocking(move || work(&mut connection)).await;
        outcome.context("waiting for SQLite")?.context("using the local store")
    }
}
