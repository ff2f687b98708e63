//! Keeps the cache within its size, by removing the folders that have gone longest unused.

use std::{
    env, fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use rustix::process::{Pid, test_kill_process};
use shopwright_protocol::Result;
use tokio_util::task::TaskTracker;
use walkdir::WalkDir;

use crate::{
    files,
    lock::Lock,
    workspace::{LABEL_FILE, SIZE_FILE, Workspace},
};

const DEFAULT_GIB: u64 = 6;
const MEASURE_EVERY: Duration = Duration::from_secs(600);
/// A process in another container can share the cache without our seeing it.
const SCRATCH_GRACE: Duration = Duration::from_secs(3600);

/// Measures a workspace if it is new, has new dependencies or was last measured long ago, and makes room.
/// Nobody waits for this but the project's next check, and a process that is about to end.
pub(crate) fn after_use(workspace: &Workspace, tidying: &TaskTracker) {
    if age(&workspace.folder().join(SIZE_FILE)).is_some_and(|age| age < MEASURE_EVERY) {
        return;
    }
    let gib = env::var("SHOPWRIGHT_CACHE_GIB").ok().and_then(|gib| gib.parse().ok()).unwrap_or(DEFAULT_GIB);
    let workspace = workspace.clone();
    tidying.spawn_blocking(move || {
        let cache = workspace.machine.toolchain.cache();
        measure(workspace.folder());
        sweep_scratch(cache);
        if let Err(error) = evict(cache, gib << 30) {
            tracing::warn!(%error, "cannot make room in the cache");
        }
    });
}

pub(crate) async fn remove_folders_of(cache: &Path, project: &str) -> Result<()> {
    for folder in entries(&cache.join("projects")) {
        let label = fs::read_to_string(folder.join(LABEL_FILE)).unwrap_or_default();
        if label.split(' ').any(|word| word == project) {
            let (_lock, cache) = (Lock::exclusive(&folder).await?, cache.to_owned());
            files::in_background("removing a project's files", move || discard(&cache, &folder)).await?;
        }
    }
    Ok(())
}

/// The caller holds its lock. It is moved away first, so that a removal that is cut short leaves nothing that looks
/// complete.
fn discard(cache: &Path, folder: &Path) -> io::Result<()> {
    let doomed = cache.join("scratch").join(format!("{}-{}", std::process::id(), rand::random::<u64>()));
    if fs::rename(folder, &doomed).is_ok() {
        files::remove(&doomed)?;
    }
    files::remove(&Lock::file_of(folder))
}

fn evict(cache: &Path, limit: u64) -> io::Result<()> {
    let locks = ["projects", "scaffolds"].into_iter().flat_map(|area| entries(&cache.join(area)));
    let mut folders: Vec<_> = locks
        .filter(|path| path.extension().is_some_and(|extension| extension == "lock"))
        .map(|lock| (age(&lock), lock.with_extension("")))
        .collect();
    folders.sort();
    let mut total = 0;
    for (_, folder) in folders {
        let size = fs::read_to_string(folder.join(SIZE_FILE)).ok().and_then(|size| size.parse().ok());
        total += size.unwrap_or_else(|| measure(&folder));
        if total > limit
            && let Ok(Some(_lock)) = Lock::if_idle(&folder)
        {
            discard(cache, &folder)?;
        }
    }
    Ok(())
}

/// The bytes that a folder takes on disk, which are also noted in it.
fn measure(folder: &Path) -> u64 {
    let found =
        WalkDir::new(folder).into_iter().filter_map(|entry| entry.ok()?.path().symlink_metadata().ok());
    let size = found.map(|it| it.blocks() * 512 / if it.is_file() { it.nlink().max(1) } else { 1 }).sum();
    fs::write(folder.join(SIZE_FILE), u64::to_string(&size)).ok();
    size
}

/// Removes the temporary folders of processes that were killed.
fn sweep_scratch(cache: &Path) {
    for folder in entries(&cache.join("scratch")) {
        let owner = folder
            .file_name()
            .and_then(|name| Pid::from_raw(name.to_str()?.split('-').next()?.parse().ok()?));
        let is_dead = owner.is_some_and(|owner| test_kill_process(owner) == Err(rustix::io::Errno::SRCH));
        if is_dead && age(&folder).is_some_and(|age| age > SCRATCH_GRACE) {
            files::remove(&folder).ok();
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn age(path: &Path) -> Option<Duration> {
    Some(SystemTime::now().duration_since(path.metadata().ok()?.modified().ok()?).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_longest_unused_go_first_and_none_that_is_in_use() {
        let cache = tempfile::tempdir().unwrap();
        fs::create_dir(cache.path().join("scratch")).unwrap();
        let folders =
            ["newest", "recent", "old", "old-but-busy"].map(|name| cache.path().join("projects").join(name));
        let mut locks = Vec::new();
        for (hours, folder) in (0..).zip(&folders) {
            fs::create_dir_all(folder).unwrap();
            fs::write(folder.join(SIZE_FILE), "100").unwrap();
            locks.push(Lock::exclusive(folder).await.unwrap());
            let last_use = SystemTime::now() - Duration::from_secs(hours * 3600);
            fs::File::open(Lock::file_of(folder)).unwrap().set_modified(last_use).unwrap();
        }
        let _busy = locks.pop();
        drop(locks);

        evict(cache.path(), 250).unwrap();
        assert_eq!(folders.map(|folder| folder.exists()), [true, true, false, true]);
    }

    #[tokio::test]
    async fn a_deleted_project_takes_its_sites_along_and_nothing_else() {
        let cache = tempfile::tempdir().unwrap();
        fs::create_dir(cache.path().join("scratch")).unwrap();
        let folders = ["ab", "site ab Live 0", "abc"].map(|label| {
            let folder = cache.path().join("projects").join(label);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(LABEL_FILE), label).unwrap();
            folder
        });
        remove_folders_of(cache.path(), "ab").await.unwrap();
        assert_eq!(folders.map(|folder| folder.exists()), [false, false, true]);
    }
}
