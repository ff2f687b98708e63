//! The ports inside one process: SQLite, a folder and a key file.

mod folder;
mod key_file;
mod queue;
mod sqlite;
mod store;

use std::{fs::DirBuilder, os::unix::fs::DirBuilderExt, path::Path, sync::Arc};

use shopwright_protocol::{Context, Result};

use crate::Storage;

impl Storage {
    /// Opens the storage in `home`, creating what is missing.
    ///
    /// One process owns a home, so any message that was in flight belonged to a dead one and is delivered again.
    pub fn embedded(home: &Path) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(home);
        created.context(format_args!("creating {}", home.display()))?;
        let sqlite = sqlite::Sqlite::open(&home.join("store.sqlite"))?;
        Ok(Self {
            store: Arc::new(store::SqliteStore::new(sqlite.clone())),
            blobs: Arc::new(folder::Folder::new(home.join("blobs"))),
            queue: Arc::new(queue::SqliteQueue::new(sqlite)),
            vault: Arc::new(key_file::KeyFile::open(&home.join("vault.key"))?),
        })
    }
}
