//! A site being changed. Every write goes through here, so none can undo an owner's edit unnoticed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use shopwright_protocol::{Content, Context, Error, FileChanges, Result, StoreAction, Tree, path};

use crate::{
    scaffold,
    source::literal::without_blanks,
    spec::{Design, Kind},
};

pub(super) const MANIFEST: &str = "shopwright.json";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    #[serde(flatten)]
    others: Map<String, Value>,
    pub design: Design,
    pub sections: BTreeMap<String, Origin>,
    /// A fingerprint of what we last wrote: by path, or by `path#name` for one value in a file.
    written: BTreeMap<String, String>,
}

/// The template that a section was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Origin {
    pub kind: Kind,
    pub layout: String,
}

/// What a change to the site comes to.
#[derive(Debug, Default)]
pub struct Outcome {
    pub files: FileChanges,
    /// Adds the spec's first products, services and posts.
    pub rows: Option<StoreAction>,
    /// Files and values that were changed by hand, and so left as they are.
    pub kept: BTreeSet<String>,
    /// Files that could not be written, and why.
    pub failed: Vec<String>,
    pub notes: Vec<String>,
}

pub(super) struct Draft {
    before: Tree,
    pub tree: Tree,
    pub manifest: Manifest,
    /// Paths whose hand edits the caller has agreed to lose.
    pub overwrite: Vec<String>,
    pub outcome: Outcome,
}

impl Draft {
    pub(super) fn open(tree: &Tree) -> Result<Self> {
        let Some(json) = tree.text(MANIFEST) else {
            return Err(Error::invalid(
                "not_our_scaffold",
                "This project has no shopwright.json, so the site tools do not know its layout",
            )
            .hint(if has_project(tree) {
                "Change it with the file tools."
            } else {
                "Call generate_store_with_seo first."
            }));
        };
        let manifest = serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|cause| {
            Error::invalid("bad_manifest", format_args!("{MANIFEST} cannot be read: {cause}"))
                .hint("Mend it there, or bring it back from an earlier commit.")
        })?;
        Ok(Self {
            before: tree.clone(),
            tree: tree.clone(),
            manifest,
            overwrite: Vec::new(),
            outcome: Outcome::default(),
        })
    }

    /// As [`Self::open`], but a repository with no project in it gets the scaffold first.
    pub(super) fn open_or_scaffold(tree: &Tree) -> Result<Self> {
        if has_project(tree) {
            return Self::open(tree);
        }
        let mut scaffolded = tree.clone();
        for (path, file) in scaffold().iter().filter(|(path, _)| !tree.contains(path)) {
            scaffolded.write(path, file.content.clone());
        }
        Ok(Self { before: tree.clone(), ..Self::open(&scaffolded)? })
    }

    /// The text of a file that has to be there.
    pub(super) fn source(&self, path: &str) -> Result<String> {
        let missing = || {
            Error::invalid("missing_file", format_args!("{path} is missing"))
                .hint("Bring it back with restore_version, or make this change with the file tools.")
        };
        self.tree.text(path).map(str::to_owned).ok_or_else(missing)
    }

    /// Whether the file is absent, or as we last wrote it.
    pub(super) fn may_replace(&self, path: &str) -> bool {
        let is_ours = self.tree.text(path).is_some_and(|text| self.wrote(path, text));
        is_ours || !self.tree.contains(path) || self.overwrite.iter().any(|allowed| allowed == path)
    }

    /// Writes a whole file, unless it was changed by hand. Returns whether the file now holds `text`.
    pub(super) fn put(&mut self, path: &str, text: &str) -> bool {
        let is_same = self.tree.text(path).is_some_and(|old| fingerprint(old) == fingerprint(text));
        if !is_same && !self.may_replace(path) {
            self.outcome.kept.insert(path.to_owned());
            return false;
        }
        if !is_same {
            self.tree.write(path, text);
        }
        self.record(path, Some(text));
        true
    }

    /// Writes an edit that keeps what was changed by hand. Such a file stays the owner's.
    pub(super) fn amend(&mut self, path: &str, text: String) {
        if self.may_replace(path) {
            self.record(path, Some(&text));
        }
        self.tree.write(path, text);
    }

    /// Deletes a file of ours that is no longer wanted. Returns whether it is gone.
    pub(super) fn retire(&mut self, path: &str) -> bool {
        if !self.may_replace(path) {
            self.outcome.kept.insert(path.to_owned());
            return false;
        }
        self.tree.remove(path);
        self.record(path, None);
        true
    }

    /// The files that we wrote, whether or not they were changed since.
    pub(super) fn written_files(&self) -> Vec<String> {
        self.manifest.written.keys().filter(|key| !key.contains('#')).cloned().collect()
    }

    /// Whether one value in a file differs from what we last set it to.
    pub(super) fn value_is_by_hand(&self, path: &str, name: &str, value: Option<&str>) -> bool {
        let key = format!("{path}#{name}");
        let is_ours =
            value.map_or(!self.manifest.written.contains_key(&key), |value| self.wrote(&key, value));
        !is_ours && !self.overwrite.iter().any(|allowed| allowed == path)
    }

    pub(super) fn record_value(&mut self, path: &str, name: &str, value: Option<&str>) {
        self.record(&format!("{path}#{name}"), value);
    }

    pub(super) fn keep_value(&mut self, path: &str, name: &str) {
        self.outcome.kept.insert(format!("{name} in {path}"));
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }

    pub(super) fn finish(mut self) -> Result<Outcome> {
        let manifest = without_blanks(serde_json::to_value(&self.manifest).context("writing the manifest")?);
        let old = self.tree.text(MANIFEST).and_then(|json| serde_json::from_str::<Value>(json).ok());
        if old.as_ref() != Some(&manifest) {
            self.tree.write(MANIFEST, format!("{manifest:#}\n"));
        }
        Ok(Outcome { files: self.before.changes_to(&self.tree), ..self.outcome })
    }

    fn wrote(&self, key: &str, text: &str) -> bool {
        self.manifest.written.get(key) == Some(&fingerprint(text))
    }

    pub(super) fn record(&mut self, key: &str, text: Option<&str>) {
        match text {
            Some(text) => self.manifest.written.insert(key.to_owned(), fingerprint(text)),
            None => self.manifest.written.remove(key),
        };
    }
}

fn has_project(tree: &Tree) -> bool {
    tree.paths().any(|file| path::file_name(file) == "package.json")
}

/// A checkout on Windows changes line endings, and that is no edit.
fn fingerprint(text: &str) -> String {
    let mut sha = Content::from(text.replace("\r\n", "\n")).blob_sha();
    sha.truncate(10);
    sha
}
