//! A repository's files at one moment, held in memory.

use std::{collections::BTreeMap, ops::Bound, sync::Arc};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{Content, Context, FileChanges, Result, path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Regular,
    Executable,
    /// The content is the link's target.
    Symlink,
    /// The content is empty.
    Submodule,
    /// The file exists, but its content was left out: see [`Tree::for_model`].
    Withheld,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub kind: FileKind,
    pub content: Content,
}

impl File {
    pub fn regular(content: impl Into<Content>) -> Self {
        Self { kind: FileKind::Regular, content: content.into() }
    }

    pub fn is_ordinary(&self) -> bool {
        matches!(self.kind, FileKind::Regular | FileKind::Executable)
    }

    pub fn text(&self) -> Option<&str> {
        self.content.text().filter(|_| self.is_ordinary())
    }
}

/// Files by path. Clones share everything until one of them changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(Arc<BTreeMap<String, File>>);

impl Tree {
    pub fn get(&self, path: &str) -> Option<&File> {
        self.0.get(path)
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.text()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files whose path starts with `prefix`.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a File)> {
        self.0
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .map(|(path, file)| (path.as_str(), file))
            .take_while(move |(path, _)| path.starts_with(prefix))
    }

    /// Adds or replaces a file. An executable stays executable.
    pub fn write(&mut self, path: impl Into<String>, content: impl Into<Content>) {
        let path = path.into();
        let kind = self.get(&path).filter(|old| old.is_ordinary()).map_or(FileKind::Regular, |old| old.kind);
        Arc::make_mut(&mut self.0).insert(path, File { kind, content: content.into() });
    }

    pub fn remove(&mut self, path: &str) {
        Arc::make_mut(&mut self.0).remove(path);
    }

    pub fn apply(&mut self, changes: &FileChanges) {
        for (path, content) in changes {
            match content {
                Some(content) => self.write(path, content.clone()),
                None => self.remove(path),
            }
        }
    }

    #[must_use]
    pub fn with(&self, changes: &FileChanges) -> Self {
        let mut changed = self.clone();
        changed.apply(changes);
        changed
    }

    /// What turns this tree's contents into those of `other`.
    pub fn changes_to(&self, other: &Self) -> FileChanges {
        let removed = self.paths().filter(|path| !other.contains(path)).map(|path| (path.to_owned(), None));
        let written = other
            .iter()
            .filter(|(path, file)| self.get(path).is_none_or(|old| old.content != file.content))
            .map(|(path, file)| (path.to_owned(), Some(file.content.clone())));
        removed.chain(written).collect()
    }

    /// What project code may run beside: no keys, and placeholders for the values in `.env*` files.
    #[must_use]
    pub fn without_secrets(&self) -> Self {
        let mut clean = self.clone();
        for (path, file) in self.iter().filter(|(path, _)| path::is_secret(path)) {
            clean.remove(path);
            if path::is_env_file(path) {
                clean.write(path, placeholders(&String::from_utf8_lossy(&file.content)));
            }
        }
        for (path, file) in self.iter().filter(|(path, _)| path::file_name(path) == ".npmrc") {
            let settings = String::from_utf8_lossy(&file.content);
            let is_harmless = |line: &&str| !line.contains("_auth") && !line.contains("_password");
            clean.write(path, settings.split_inclusive('\n').filter(is_harmless).collect::<String>());
        }
        clean
    }

    /// Whether the project began as our scaffold.
    pub fn is_on_scaffold(&self) -> bool {
        self.contains("shopwright.json")
    }

    /// What a model may see: the same paths, with nothing of secrets and binaries but their names.
    #[must_use]
    pub fn for_model(&self) -> Self {
        let withheld = File { kind: FileKind::Withheld, content: Content::default() };
        self.iter()
            .map(|(path, file)| {
                let hidden = path::may_hold_a_key(path) || (file.is_ordinary() && file.text().is_none());
                (path.to_owned(), if hidden { withheld.clone() } else { file.clone() })
            })
            .collect()
    }

    /// The compressed form in which trees are stored and sent.
    pub fn pack(&self) -> Result<Bytes> {
        let files: Vec<_> = self.iter().map(|(path, file)| (path, file.kind, &file.content.0)).collect();
        let plain = postcard::to_vec(&files).context("packing a snapshot")?;
        Ok(zstd::encode_all(plain.as_slice(), 1).context("compressing a snapshot")?.into())
    }

    pub fn unpack(packed: &[u8]) -> Result<Self> {
        let plain = Bytes::from(zstd::decode_all(packed).context("decompressing a snapshot")?);
        let files: Vec<(String, FileKind, &[u8])> =
            postcard::from_bytes(&plain).context("reading a snapshot")?;
        let file = |kind, bytes| File { kind, content: plain.slice_ref(bytes).into() };
        Ok(files.into_iter().map(|(path, kind, bytes)| (path, file(kind, bytes))).collect())
    }
}

impl FromIterator<(String, File)> for Tree {
    fn from_iter<I: IntoIterator<Item = (String, File)>>(files: I) -> Self {
        Self(Arc::new(files.into_iter().collect()))
    }
}

impl<const N: usize> From<[(&str, &str); N]> for Tree {
    fn from(files: [(&str, &str); N]) -> Self {
        files.into_iter().map(|(path, text)| (path.to_owned(), File::regular(text))).collect()
    }
}

/// Keeps only the conventional (upper-case) names of a `.env` file, so that no line of a value that
/// spans several can pass for one. Addresses stay parseable, since clients check them at import.
fn placeholders(env_file: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    env_file
        .lines()
        .filter_map(|line| {
            line.trim_start_matches('\u{feff}').trim().trim_start_matches("export ").split_once('=')
        })
        .map(|(name, value)| (name.trim(), value.trim().trim_start_matches(['"', '\''])))
        .filter(|(name, _)| is_name(name))
        .map(|(name, value)| match value.split_once("://") {
            Some((scheme, _)) if scheme.len() <= 12 => format!("{name}={scheme}://placeholder.invalid\n"),
            _ => format!("{name}=placeholder\n"),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Tree {
        let mut tree = Tree::from([
            (".env.local", "# note\nexport TOKEN=hunter2\nDB_URL=\"postgres://u:hunter2@db/x\"\n"),
            ("site.pem", "hunter2"),
            ("app/page.tsx", "page"),
            ("empty", ""),
        ]);
        tree.write("logo.png", vec![0x89, 0, 1]);
        tree
    }

    #[test]
    fn a_build_sees_names_but_no_values() {
        let clean = sample().without_secrets();
        assert_eq!(
            clean.text(".env.local"),
            Some("TOKEN=placeholder\nDB_URL=postgres://placeholder.invalid\n")
        );
        assert!(!clean.contains("site.pem"));
        assert_eq!(clean.get("logo.png"), sample().get("logo.png"));
    }

    #[test]
    fn a_model_sees_neither_secrets_nor_binaries() {
        let visible = sample().for_model();
        let readable: Vec<_> =
            visible.iter().filter(|(_, file)| !file.content.is_empty()).map(|(path, _)| path).collect();
        assert_eq!(readable, ["app/page.tsx"]);
        assert_eq!(visible.len(), sample().len());
    }

    #[test]
    fn packing_loses_nothing() {
        assert_eq!(Tree::unpack(&sample().pack().unwrap()).unwrap(), sample());
    }

    #[test]
    fn the_changes_between_two_trees_turn_one_into_the_other() {
        let other = Tree::from([("app/page.tsx", "new"), ("added", "x"), ("empty", "")]);
        let changes = sample().changes_to(&other);
        assert!(!changes.contains_key("empty"));
        assert_eq!(sample().with(&changes), other);
    }
}
