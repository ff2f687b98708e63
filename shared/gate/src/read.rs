//! Reads a project from a folder, for checking one that is in no repository of ours.

use std::{
    fs, io,
    os::unix::{ffi::OsStringExt, fs::PermissionsExt},
    path::Path,
};

use shopwright_protocol::{Error, File, FileKind, Result, Tree};
use walkdir::{DirEntry, WalkDir};

/// What tools leave in a project, which a clean clone would not have.
const GENERATED: [&str; 9] = [
    ".git",
    ".next",
    ".netlify",
    ".turbo",
    ".vercel",
    ".pnpm-store",
    ".temp",
    "node_modules",
    "next-env.d.ts",
];
const MAX_FILES: usize = 100_000;
const MAX_BYTES: u64 = 1 << 30;

/// Links are kept as links, and never followed. The result still holds the project's secrets.
pub fn read_project(dir: &Path) -> Result<Tree> {
    let unreadable = |cause: io::Error| {
        Error::invalid("bad_folder", format_args!("Could not read {}: {cause}", dir.display()))
            .hint("Give the folder that holds the project's package.json.")
    };
    fs::read_dir(dir).map_err(unreadable)?;
    let is_source = |entry: &DirEntry| !GENERATED.iter().any(|name| entry.file_name() == *name);
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for entry in WalkDir::new(dir).min_depth(1).into_iter().filter_entry(is_source) {
        let entry = entry.map_err(|cause| unreadable(cause.into()))?;
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            bytes += entry.metadata().map_or(0, |found| found.len());
            entries.push(entry);
        }
        if entries.len() > MAX_FILES || bytes > MAX_BYTES {
            let limit = format!("{} holds more than {MAX_FILES} files or 1 GiB.", dir.display());
            return Err(Error::too_large("project_too_large", limit).hint("Give the folder of one project."));
        }
    }
    entries.iter().map(|entry| read_file(dir, entry).map_err(unreadable)).collect()
}

fn read_file(dir: &Path, entry: &DirEntry) -> io::Result<(String, File)> {
    let path = entry.path().strip_prefix(dir).map_err(io::Error::other)?.to_string_lossy().into_owned();
    let (kind, bytes) = if entry.file_type().is_symlink() {
        (FileKind::Symlink, fs::read_link(entry.path())?.into_os_string().into_vec())
    } else if entry.path().metadata()?.permissions().mode() & 0o100 != 0 {
        (FileKind::Executable, fs::read(entry.path())?)
    } else {
        (FileKind::Regular, fs::read(entry.path())?)
    };
    Ok((path, File { kind, content: bytes.into() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_are_read_and_links_are_not_followed() {
        let dir = tempfile::tempdir().unwrap();
        for path in ["app/page.js", "node_modules/next/index.js", "private/key"] {
            fs::create_dir_all(dir.path().join(path).parent().unwrap()).unwrap();
            fs::write(dir.path().join(path), path).unwrap();
        }
        std::os::unix::fs::symlink("../private", dir.path().join("app/link")).unwrap();

        assert_eq!(read_project(dir.path()).unwrap().len(), 3);
        let app = read_project(&dir.path().join("app")).unwrap();
        assert_eq!(Vec::from_iter(app.paths()), ["link", "page.js"]);
        assert_eq!(app.get("link").unwrap().kind, FileKind::Symlink);
        assert_eq!(read_project(&dir.path().join("app/page.js")).unwrap_err().code, "bad_folder");
    }
}
