//! A bare repository with a mirror of it.

use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use shopwright_protocol::FileChanges;
use shopwright_services::git::{CommitInfo, Mirror, Pushed, Remote};
use shopwright_standins::{Owner, git};
use tempfile::TempDir;

pub(crate) struct Repository {
    pub folder: TempDir,
    pub bare: PathBuf,
}

impl Repository {
    pub(crate) fn empty(branch: &str) -> Self {
        let folder = TempDir::new().unwrap();
        git(folder.path(), &["init", "--quiet", "--bare", "--initial-branch", branch, "shop.git"]);
        Self { bare: folder.path().join("shop.git"), folder }
    }

    pub(crate) fn owner(&self) -> Owner {
        Owner::clone_of(&self.bare)
    }

    pub(crate) async fn mirror(&self) -> Mirror {
        self.mirror_of(local(&self.bare)).await
    }

    /// A new one each time, as on a worker that has just started.
    pub(crate) async fn mirror_of(&self, remote: Remote) -> Mirror {
        Mirror::open(TempDir::new_in(&self.folder).unwrap().keep(), remote).await.unwrap()
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        git(&self.bare, arguments)
    }

    pub(crate) fn hook(&self, name: &str, script: &str) {
        script_at(&self.bare.join("hooks").join(name), script);
    }
}

pub(crate) fn script_at(path: &Path, script: &str) {
    std::fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

pub(crate) fn local(path: &Path) -> Remote {
    Remote::parse(path.to_str().unwrap(), None).unwrap()
}

pub(crate) fn writing(files: &[(&str, &str)]) -> FileChanges {
    files.iter().map(|(path, text)| ((*path).to_owned(), Some((*text).into()))).collect()
}

pub(crate) fn info() -> CommitInfo {
    CommitInfo {
        message: "Change the shop\n\nBecause.".to_owned(),
        author_name: "Shopwright".to_owned(),
        author_email: "builder@shop.example".to_owned(),
        unix_time: 1_800_000_000,
    }
}

/// Commits on the remote's head and pushes.
pub(crate) async fn ship(mirror: &Mirror, changes: &FileChanges) -> (String, Pushed) {
    let head = mirror.fetch().await.unwrap();
    let commit = mirror.commit(head.commit.as_deref(), changes, &info()).await.unwrap();
    let pushed = mirror.push(&commit, &head.branch, head.commit.as_deref()).await.unwrap();
    (commit, pushed)
}
