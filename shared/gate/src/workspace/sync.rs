//! Brings a folder that project code has run in back to exactly a tree, touching only what differs.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    fs::{self, Metadata, OpenOptions},
    io::{self, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{OpenOptionsExt, PermissionsExt, lchown, symlink},
    },
    path::Path,
};

use shopwright_protocol::{File, FileKind, Tree};

use crate::{files, layout::Layout};

/// Names that we manage ourselves, whatever a tree holds under them.
const RESERVED: [&str; 3] = ["node_modules", ".next", ".git"];
/// Answers that an earlier build fetched would hide a query that now fails.
const STALE_CACHES: [&str; 2] = [".next/cache/fetch-cache", ".next/cache/images"];
const GENERATED_TYPES: &str = "next-env.d.ts";

pub(crate) fn write_files(root: &Path, tree: &Tree, layout: &Layout, owner: Option<u32>) -> io::Result<()> {
    let mut plan = Plan::new(tree, layout);
    plan.prune(root, "", owner)?;
    for folder in &plan.missing_folders {
        files::ensure_folder(&root.join(folder), owner)?;
    }
    // Links come last, so that nothing is written through one where names differ only in case.
    let (links, ordinary): (Vec<_>, Vec<_>) =
        plan.missing.iter().partition(|(_, file)| file.kind == FileKind::Symlink);
    for (path, file) in ordinary.into_iter().chain(links) {
        create(&root.join(path), file, owner)?;
    }
    for application in layout.applications() {
        let shapes_types = |path: &String| {
            path.strip_prefix(&application.dir).is_some_and(|name| {
                name.starts_with("next.config.") || name == "tsconfig.json" || name == "package.json"
            })
        };
        let generated = application.path(GENERATED_TYPES);
        let outdated =
            (!tree.contains(&generated) && plan.replaced.iter().any(shapes_types)).then_some(generated);
        for path in STALE_CACHES.map(|cache| application.path(cache)).into_iter().chain(outdated) {
            files::remove(&root.join(path))?;
        }
    }
    Ok(())
}

struct Plan {
    /// What is still to be written.
    missing: BTreeMap<String, File>,
    missing_folders: BTreeSet<String>,
    /// Folders that may stay, and are looked into.
    build_folders: BTreeSet<String>,
    /// Folders that stay with all that is in them.
    caches: BTreeSet<String>,
    generated_files: BTreeSet<String>,
    replaced: Vec<String>,
}

impl Plan {
    fn new(tree: &Tree, layout: &Layout) -> Self {
        let missing: BTreeMap<String, File> = tree
            .iter()
            .filter(|(path, file)| {
                (file.is_ordinary() || file.kind == FileKind::Symlink) && is_safe(tree, path)
            })
            .map(|(path, file)| (path.to_owned(), file.clone()))
            .collect();
        // Next looks no further up for the project's root than to a `.git`.
        let missing_folders =
            missing.keys().flat_map(|path| folders_of(path)).chain([".git"]).map(Into::into).collect();
        let of_applications = |name| layout.applications().map(move |application| application.path(name));
        let node_modules = layout.packages().map(|package| package.path("node_modules"));
        Self {
            missing,
            missing_folders,
            build_folders: of_applications(".next").collect(),
            caches: of_applications(".next/cache").chain(node_modules).collect(),
            generated_files: of_applications(GENERATED_TYPES).filter(|path| !tree.contains(path)).collect(),
            replaced: Vec::new(),
        }
    }

    /// Removes what does not belong in `folder`, and strikes off what is already right.
    fn prune(&mut self, folder: &Path, prefix: &str, owner: Option<u32>) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (on_disk, found) = (entry.path(), entry.metadata()?);
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if found.is_dir() && (self.missing_folders.remove(&path) || self.build_folders.contains(&path)) {
                files::ensure_folder(&on_disk, owner)?;
                self.prune(&on_disk, &format!("{path}/"), owner)?;
            } else if self.missing.get(&path).is_some_and(|file| is_same(&on_disk, &found, file)) {
                self.missing.remove(&path);
            } else if !(found.is_dir() && self.caches.contains(&path)
                || found.is_file() && self.generated_files.contains(&path))
            {
                files::remove(&on_disk)?;
                self.replaced.push(path);
            }
        }
        Ok(())
    }
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// Git can carry paths that no checkout should have: with `..` in them, or beneath a link.
fn is_safe(tree: &Tree, path: &str) -> bool {
    let is_plain =
        |name: &str| !matches!(name, "" | "." | "..") && !RESERVED.contains(&name) && name.len() < 256;
    !path.contains('\0')
        && path.split('/').all(is_plain)
        && !folders_of(path).any(|folder| tree.contains(folder))
}

fn is_same(path: &Path, found: &Metadata, file: &File) -> bool {
    let executable = found.permissions().mode() & 0o100 != 0;
    found.is_file()
        && file.is_ordinary()
        && executable == (file.kind == FileKind::Executable)
        && found.len() == file.content.len() as u64
        && fs::read(path).is_ok_and(|bytes| bytes == *file.content)
}

/// A link may point anywhere: only the sandbox follows it, and finds nothing there.
fn create(path: &Path, file: &File, owner: Option<u32>) -> io::Result<()> {
    if file.kind == FileKind::Symlink {
        // A target that no link can have, such as an empty one, leaves the path missing.
        return symlink(OsStr::from_bytes(&file.content), path)
            .map_or(Ok(()), |()| lchown(path, owner, owner));
    }
    let mode = if file.kind == FileKind::Executable { 0o755 } else { 0o644 };
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(&file.content)?;
    lchown(path, owner, owner)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use walkdir::WalkDir;

    use super::*;

    const APPLICATION: [(&str, &str); 2] =
        [("package.json", r#"{"dependencies": {"next": "16"}}"#), ("app/page.js", "")];

    fn sync_to(root: &Path, files: impl IntoIterator<Item = (String, File)>) -> Tree {
        let application = APPLICATION.map(|(path, text)| (path.to_owned(), File::regular(text)));
        let tree: Tree = files.into_iter().chain(application).collect();
        write_files(root, &tree, &Layout::of(&tree).unwrap(), None).unwrap();
        tree
    }

    fn listing(root: &Path) -> Vec<String> {
        let entries = WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|entry| entry.path().strip_prefix(root).unwrap().display().to_string()).collect()
    }

    #[test]
    fn caches_stay_and_leftovers_go() {
        let root = tempfile::tempdir().unwrap();
        let kept = [".next/cache/turbopack/a", "next-env.d.ts", "node_modules/next/a"];
        for path in [".next/BUILD_ID", ".next/cache/fetch-cache/a", "app/old/page.js"].iter().chain(&kept) {
            fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            fs::write(root.path().join(path), "").unwrap();
        }
        sync_to(root.path(), [(".npmrc".into(), File::regular("a=b\n"))]);
        assert_eq!(
            listing(root.path()),
            [kept[0], ".npmrc", "app/page.js", kept[1], kept[2], "package.json"]
        );
    }

    fn odd_tree() -> impl Strategy<Value = Vec<(String, File)>> {
        let name = prop::sample::select(vec!["a", "b", "..", ".", "", ".next", "cache"]);
        let path = prop::collection::vec(name, 1..4).prop_map(|names| names.join("/"));
        let kind = prop::sample::select(vec![FileKind::Regular, FileKind::Executable, FileKind::Symlink]);
        let content = prop::sample::select(vec!["../outside", "../../outside", "../outside/kept"]);
        let file = (kind, content).prop_map(|(kind, content)| File { kind, content: content.into() });
        prop::collection::vec((path, file), 0..10)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_sequence_of_trees_touches_anything_outside(first in odd_tree(), second in odd_tree()) {
            let parent = tempfile::tempdir().unwrap();
            let [root, fresh, outside] = ["root", "fresh", "outside"].map(|name| parent.path().join(name));
            [&root, &fresh, &outside].into_iter().try_for_each(fs::create_dir).unwrap();
            fs::write(outside.join("kept"), "intact").unwrap();

            sync_to(&root, first);
            sync_to(&root, second.clone());
            sync_to(&fresh, second);
            prop_assert_eq!(listing(&root), listing(&fresh));
            prop_assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 3);
            prop_assert_eq!(listing(&outside), ["kept"]);
            prop_assert_eq!(fs::read_to_string(outside.join("kept")).unwrap(), "intact");
        }
    }
}
