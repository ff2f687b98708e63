//! Work on folders that project code has written to. Nothing here follows a symbolic link.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, ErrorKind, Read},
    os::unix::fs::{DirBuilderExt, PermissionsExt, lchown, symlink},
    path::{Component, Path, PathBuf},
};

use rustix::fs::{Mode, OFlags, openat};
use shopwright_protocol::{Context, Error, Result};
use walkdir::WalkDir;

const MAX_READ_BYTES: u64 = 64 << 20;

/// Does slow work on files away from the async threads.
pub(crate) async fn in_background<T: Send + 'static>(
    doing: &str,
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.context(doing)?.context(doing)
}

/// `root/relative`, if it exists and no part of `relative` is a link. `root` must be a real path.
pub(crate) fn within(root: &Path, relative: impl AsRef<Path>) -> Option<PathBuf> {
    let path = root.join(relative);
    path.canonicalize().ok().filter(|real| *real == path)
}

/// The text of an ordinary file under `root`. Each part is opened in turn, so running code cannot swap one
/// for a link or a pipe between a look and the reading.
pub(crate) fn read_within(root: &Path, relative: impl AsRef<Path>) -> Option<String> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file =
        relative.as_ref().components().try_fold(File::open(root).ok()?, |folder, part| match part {
            Component::Normal(name) => openat(folder, name, flags, Mode::empty()).ok().map(File::from),
            _ => None,
        })?;
    let found = file.metadata().ok()?;
    (found.is_file() && found.len() <= MAX_READ_BYTES)
        .then(|| io::read_to_string(file.take(MAX_READ_BYTES)).ok())?
}

/// Copies a file or a folder to a place that is free, as the property of `owner`.
pub(crate) fn copy(from: &Path, to: &Path, owner: Option<u32>) -> io::Result<()> {
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let copy: PathBuf = to.components().chain(relative.components()).collect();
        match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir(&copy)?,
            kind if kind.is_symlink() => symlink(fs::read_link(entry.path())?, &copy)?,
            kind if kind.is_file() => drop(fs::copy(entry.path(), &copy)?),
            _ => continue,
        }
        lchown(&copy, owner, owner)?;
    }
    Ok(())
}

/// Makes a folder for `owner`, in place of anything else that has its name.
pub(crate) fn ensure_folder(path: &Path, owner: Option<u32>) -> io::Result<()> {
    if !fs::symlink_metadata(path).is_ok_and(|found| found.is_dir()) {
        remove(path)?;
        fs::create_dir(path)?;
    }
    fs::set_permissions(path, Permissions::from_mode(0o755))?;
    lchown(path, owner, owner)
}

/// Makes a part of the cache, closed to the machine's other users.
pub(crate) fn create_private(folder: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|cause| {
        Error::invalid("bad_cache", format_args!("Could not make {}: {cause}", folder.display()))
            .hint("Set SHOPWRIGHT_CACHE to a folder that you can write to.")
    })
}

/// Removes whatever is at `path`, if anything is.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
        Ok(found) if !found.is_dir() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            unlock_folders(path)?;
            fs::remove_dir_all(path)
        }),
    }
}

/// A build can leave folders that even their owner may not enter or empty.
fn unlock_folders(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            unlock_folders(&entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_ordinary_file_by_an_ordinary_path_is_read() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        fs::create_dir(root.join("folder")).unwrap();
        fs::write(root.join("folder/file"), "words").unwrap();
        symlink("folder", root.join("linked")).unwrap();
        symlink("file", root.join("folder/link")).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(root.join("pipe")).status().unwrap().success());

        assert_eq!(read_within(root, "folder/file").as_deref(), Some("words"));
        for path in ["linked/file", "folder/link", "folder/../folder/file", "pipe", "folder", "missing"] {
            assert_eq!(read_within(root, path), None, "{path}");
        }
    }
}
