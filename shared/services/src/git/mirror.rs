//! A bare cache of one remote's objects.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bytes::Bytes;
use shopwright_protocol::{Context, Result};

use super::{
    Head, Remote, failure, head::object_id, init_bare, local::replace, program::Git, push::transfer,
    remote::Location,
};

/// The newest commit known to be whole here. It tells the next fetch what to leave out.
const LATEST: &str = "refs/heads/main";

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Files in one commit.
    pub files: usize,
    /// Their total size, which is held in memory.
    pub tree_bytes: u64,
    /// All that has been fetched, compressed. A fetch is stopped as it passes this.
    pub history_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { files: 50_000, tree_bytes: 256 << 20, history_bytes: 1 << 30 }
    }
}

#[derive(Clone, Debug)]
pub struct Mirror {
    pub(super) dir: PathBuf,
    pub(super) remote: Remote,
    pub(super) limits: Limits,
}

impl Mirror {
    /// `dir` is only a cache: a commit that it lacks is fetched when it is needed.
    pub async fn open(dir: impl AsRef<Path>, remote: Remote) -> Result<Self> {
        let dir = std::path::absolute(dir).context("resolving the mirror's path")?;
        init_bare(&dir).await?;
        Ok(Self { dir, remote, limits: Limits::default() })
    }

    /// Deletes the mirrors beside this one, unless the disk has room for all that it may fetch.
    pub async fn make_room(&self) -> Result<()> {
        let clear = async {
            let disk = rustix::fs::statvfs(&self.dir)?;
            if disk.f_bavail * disk.f_frsize < 2 * self.limits.history_bytes {
                let mut mirrors = tokio::fs::read_dir(self.dir.join("..")).await?;
                while let Some(other) = mirrors.next_entry().await? {
                    if self.dir.file_name() != Some(&other.file_name()) {
                        tokio::fs::remove_dir_all(other.path()).await?;
                    }
                }
            }
            std::io::Result::Ok(())
        };
        clear.await.context("making room for a repository")
    }

    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Brings in the remote's head. When it has not moved, no process starts.
    pub async fn fetch(&self) -> Result<Head> {
        let (location, head) = self.remote.locate().await?;
        if let Some(commit) = &head.commit {
            let latest = tokio::fs::read_to_string(self.dir.join(LATEST)).await.unwrap_or_default();
            if latest.trim_end() != commit {
                self.download(&location, commit).await?;
                self.remember(commit)?;
            }
        }
        Ok(head)
    }

    pub(super) fn git(&self, subcommand: &'static str) -> Git {
        Git::new(&self.dir, subcommand)
    }

    pub(super) fn remember(&self, commit: &str) -> Result<()> {
        replace(&self.dir.join(LATEST), &format!("{commit}\n")).context("updating the mirror")
    }

    /// Runs a command that needs `commits`. They are nearly always here, so they are fetched only if it fails.
    pub(super) async fn read(&self, commits: &[&str], command: impl Fn() -> Git) -> Result<Bytes> {
        for commit in commits {
            object_id(commit)?;
        }
        let first_try = command().output().await?;
        if first_try.succeeded() {
            return Ok(first_try.stdout);
        }
        for commit in commits {
            self.obtain(commit).await?;
        }
        command().stdout().await
    }

    /// Git asks the remote for nothing when the commit is already whole here.
    pub(super) async fn obtain(&self, commit: &str) -> Result<()> {
        self.download(&self.remote.locate().await?.0, commit).await
    }

    /// Fetches by id and into no ref, so that it takes no lock, and a branch that moves meanwhile does not matter.
    async fn download(&self, location: &Location, commit: &str) -> Result<()> {
        let options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--keep"];
        let command = self.git("fetch").signed_in_to(&self.remote).args(options);
        let fits = || self.packed_bytes() <= self.limits.history_bytes;
        let overflowed = async {
            while fits() {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        };
        tokio::select! {
            fetched = transfer(command.arg(location.argument()).arg(commit), &self.remote) => {
                if fits() {
                    return fetched.map(drop);
                }
            }
            () = overflowed => {}
        }
        for pack in self.packs().filter(is_partial) {
            let _ = std::fs::remove_file(pack.path());
        }
        Err(failure::too_large(format!("its history is over {} MB", self.limits.history_bytes >> 20)))
    }

    fn packed_bytes(&self) -> u64 {
        self.packs().filter_map(|pack| Some(pack.metadata().ok()?.len())).sum()
    }

    fn packs(&self) -> impl Iterator<Item = std::fs::DirEntry> {
        std::fs::read_dir(self.dir.join("objects/pack")).into_iter().flatten().flatten()
    }
}

fn is_partial(pack: &std::fs::DirEntry) -> bool {
    pack.file_name().to_string_lossy().starts_with("tmp_")
}
