//! A shop's owner, who works on the repository with plain git.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

pub(crate) fn isolated_git() -> Command {
    let mut command = Command::new("git");
    command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    command.args(["-c", "user.name=Owner", "-c", "user.email=owner@shop.example"]);
    command
}

/// Runs git in `folder`, insists that it succeeds, and gives what it printed.
pub fn git(folder: &Path, arguments: &[&str]) -> String {
    let output = isolated_git().current_dir(folder).args(arguments).output().expect("git");
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

/// The owner's own clone.
pub struct Owner(TempDir);

impl Owner {
    pub fn clone_of(repository: &Path) -> Self {
        let owner = Self(TempDir::new().expect("a temporary folder"));
        owner.git(&["clone", "--quiet", &repository.to_string_lossy(), "."]);
        owner
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        git(self.path(), arguments)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable clone");
        fs::write(path, content).expect("a writable clone");
    }

    /// Writes the files, commits all that has changed, pushes, and gives the commit.
    pub fn push(&self, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            self.write(path, text);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message", "The owner's own change"]);
        self.git(&["push", "--quiet", "origin", "HEAD"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn rewind_to(&self, commit: &str) {
        self.git(&["reset", "--quiet", "--hard", commit]);
        self.git(&["push", "--quiet", "--force", "origin", "HEAD"]);
    }
}
