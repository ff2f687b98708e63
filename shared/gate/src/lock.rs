//! Locks on folders of the cache, which hold between tasks and between processes.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use shopwright_protocol::{Context, Result};

pub(crate) const RETRY_AFTER: Duration = Duration::from_millis(25);

/// Held until dropped, or until the process dies.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    /// The file beside `folder` that stands for it. Its modification time is the folder's last use.
    pub(crate) fn file_of(folder: &Path) -> PathBuf {
        folder.with_added_extension("lock")
    }

    pub(crate) async fn exclusive(folder: &Path) -> Result<Self> {
        Self::wait(folder, File::try_lock).await
    }

    /// Keeps the folder from being evicted or remade, while others read it too.
    pub(crate) async fn shared(folder: &Path) -> Result<Self> {
        Self::wait(folder, File::try_lock_shared).await
    }

    /// `None` if the folder is in use.
    pub(crate) fn if_idle(folder: &Path) -> Result<Option<Self>> {
        Self::attempt(folder, File::try_lock).context(format_args!("locking {}", folder.display()))
    }

    /// Polls, because a thread that is blocked on a lock cannot be cancelled.
    async fn wait(folder: &Path, take: fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let locking = format!("locking {}", folder.display());
        loop {
            if let Some(lock) = Self::attempt(folder, take).context(&locking)? {
                lock.0.set_modified(SystemTime::now()).context(&locking)?;
                return Ok(lock);
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }

    fn attempt(folder: &Path, take: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<Self>> {
        let path = Self::file_of(folder);
        let file = File::options().create(true).append(true).open(&path)?;
        match take(&file) {
            Ok(()) => {
                // Eviction deletes the file while it holds it, and a lock on a deleted file guards nothing.
                let held = file.metadata()?.ino();
                Ok(fs::metadata(&path).is_ok_and(|named| named.ino() == held).then_some(Self(file)))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}
