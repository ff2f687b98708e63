//! What a run has staged. None of it reaches the repository or the database until the gate is green.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Content, Tree};

/// New contents by path; `None` deletes the file.
pub type FileChanges = BTreeMap<String, Option<Content>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangeSet {
    /// A migration is one of these: a new file in [`Migration::FOLDER`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: FileChanges,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<StagedImage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<StoreAction>,
}

impl ChangeSet {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds changes that were staged later.
    pub fn extend(&mut self, later: Self) {
        self.files.extend(later.files);
        self.images.extend(later.images);
        self.actions.extend(later.actions);
    }
}

impl From<FileChanges> for ChangeSet {
    fn from(files: FileChanges) -> Self {
        Self { files, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Migration {
    /// The digits that start its file's name, and its key in the database's history.
    pub version: String,
    pub name: String,
    pub sql: String,
}

impl Migration {
    pub const FOLDER: &str = "supabase/migrations/";

    pub fn path(&self) -> String {
        format!("{}{}_{}.sql", Self::FOLDER, self.version, self.name)
    }

    /// The migration that Supabase's CLI would see in a file: one named `<digits>_<name>.sql`, in the folder.
    pub fn from_file(path: &str, sql: &str) -> Option<Self> {
        let (version, name) = path.strip_prefix(Self::FOLDER)?.strip_suffix(".sql")?.split_once('_')?;
        let is_version = !version.is_empty() && version.bytes().all(|byte| byte.is_ascii_digit());
        (is_version && !name.contains('/')).then(|| Self {
            version: version.into(),
            name: name.into(),
            sql: sql.into(),
        })
    }

    /// A repository's migrations, in the order in which they run.
    pub fn all_in(tree: &Tree) -> impl Iterator<Item = Self> {
        tree.under(Self::FOLDER).filter_map(|(path, file)| Self::from_file(path, file.text()?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StagedImage {
    /// Its name in the storage bucket.
    pub name: String,
    pub media_type: String,
    pub content: Content,
}

/// A change to the shop's rows, already turned into SQL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoreAction {
    /// One line for the receipt.
    pub summary: String,
    pub sql: String,
    /// It deletes or reprices enough that the owner must approve it, with the rows at stake before them.
    pub needs_approval: bool,
}
