//! Repositories on this machine.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use shopwright_protocol::{Context, Error, Result};
use tokio::fs;

use super::{
    failure,
    head::{Head, branches},
    program::Git,
};

/// Git holds a branch's lock for milliseconds, and never while it waits for a person.
const LONGEST_LOCK: Duration = Duration::from_secs(5);

/// Makes an empty bare repository whose default branch is `main`, unless one is there already.
pub async fn init_bare(path: &Path) -> Result<()> {
    let create = async {
        if fs::try_exists(path.join("HEAD")).await? {
            return Ok(());
        }
        for folder in ["objects/info", "objects/pack", "refs/heads", "refs/tags"] {
            fs::create_dir_all(path.join(folder)).await?;
        }
        replace(&path.join("config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n")?;
        // Last, because it is what makes the folder a repository.
        replace(&path.join("HEAD"), "ref: refs/heads/main\n")
    };
    create.await.context(format!("creating a repository at {}", path.display()))
}

/// Writes a small file in one step: no lock is held, so none is left by a crash.
pub(super) fn replace(path: &Path, content: &str) -> std::io::Result<()> {
    let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    std::fs::write(&file, content)?;
    file.persist(path)?;
    Ok(())
}

/// Waits until `target` can be moved. Git never removes the locks of a git that was killed, so one crash would
/// otherwise fail every later push.
pub(super) async fn outwait_locks(path: &Path, target: &str) -> Result<()> {
    let git_dir = git_dir(path).await?;
    // HEAD is locked together with the branch that it names.
    for lock in [target, "HEAD"].map(|name| git_dir.join(format!("{name}.lock"))) {
        while let Ok(taken) = fs::metadata(&lock).await.and_then(|lock| lock.modified()) {
            if taken.elapsed().unwrap_or_else(|ahead| ahead.duration()) > LONGEST_LOCK {
                // If it stays, git's own message names it.
                let _ = fs::remove_file(&lock).await;
                break;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
    Ok(())
}

/// Reads two small files in the usual case, and asks git only in the others.
pub(super) async fn head(path: &Path) -> Result<Head> {
    let git_dir = git_dir(path).await?;
    let named = fs::read_to_string(git_dir.join("HEAD")).await.unwrap_or_default();
    if let Some(branch) = named.trim_end().strip_prefix("ref: refs/heads/")
        && let Some(commit) = stored_tip(&git_dir, branch).await
    {
        return Head::at(branch, &commit);
    }
    ask_git(path, &git_dir).await
}

/// Whether it has no files checked out that a push would move.
pub(super) fn is_bare(path: &Path) -> bool {
    path.join("objects").is_dir() && !path.join(".git").exists() && !path.ends_with(".git")
}

/// The repository must be at the path itself: git's own search would climb to an enclosing one.
async fn git_dir(path: &Path) -> Result<PathBuf> {
    let exists = async |name| fs::try_exists(path.join(name)).await.unwrap_or(false);
    if exists(".git").await {
        Ok(path.join(".git"))
    } else if exists("HEAD").await && exists("objects").await {
        Ok(path.to_owned())
    } else {
        Err(failure::not_found(&path.to_string_lossy())
            .hint("Give the top folder of a repository, or make one there with `git init`."))
    }
}

async fn stored_tip(git_dir: &Path, branch: &str) -> Option<String> {
    if let Ok(loose) = fs::read_to_string(git_dir.join("refs/heads").join(branch)).await {
        return (!loose.starts_with("ref:")).then(|| loose.trim_end().to_owned());
    }
    let packed = fs::read_to_string(git_dir.join("packed-refs")).await.ok()?;
    let (commit, _) = branches(packed.lines()).into_iter().find(|(_, name)| *name == branch)?;
    Some(commit.to_owned())
}

/// An empty repository, a linked work tree, a reftable, or a `HEAD` that names no branch.
async fn ask_git(path: &Path, git_dir: &Path) -> Result<Head> {
    let named = Git::new(git_dir, "symbolic-ref").args(["--quiet", "HEAD"]).output();
    let listed = Git::new(git_dir, "for-each-ref").args(["--format=%(objectname) %(refname)", "refs/heads"]);
    let (named, listed) = tokio::try_join!(named, listed.output())?;
    if !listed.succeeded() {
        return Err(failure::not_found(&path.to_string_lossy()).hint(format!("Git says: {}", listed.stderr)));
    }
    let named = String::from_utf8_lossy(&named.stdout);
    let Some(branch) = named.trim_end().strip_prefix("refs/heads/") else {
        return Err(Error::invalid("no_default_branch", format!("{} is not on a branch.", path.display()))
            .hint("Finish any rebase there, and run `git switch BRANCH`."));
    };
    Head::among(Some(branch), &branches(String::from_utf8_lossy(&listed.stdout).lines()))
}
