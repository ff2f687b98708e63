//! Work on folders that project code has written to. Nothing here follows a symbolic link.

use std::{
    fs::{self, DirBuilder, Permissions},
    io::{self, ErrorKind},
    os::unix::fs::{DirBuilderExt, PermissionsExt, lchown, symlink},
    path::{Path, PathBuf},
};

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

/// The text of an ordinary file under `root`.
pub(crate) fn read_within(root: &Path, relative: impl AsRef<Path>) -> Option<String> {
    let path = within(root, relative)?;
    let found = path.metadata().ok()?;
    (found.is_file() && found.len() <= MAX_READ_BYTES).then(|| fs::read_to_string(path).ok())?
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
