//! What a tool may look at and ask for.

use async_trait::async_trait;
use bytes::Bytes;
use shopwright_engine::{Outcome, SeenFiles};
use shopwright_protocol::{
    ChangeSet, Check, Content, Error, FileChanges, FileKind, Message, Mode, Result, Tree, path,
};
use shopwright_services::{
    database::{Api, Database, Report},
    fetch::Fetcher,
    photo::{Fit, Photo},
};

use crate::Restoration;

const MAX_IMAGE_BYTES: usize = 10 << 20;

/// The run's draft as it stands before a call.
pub struct Workbench<'a> {
    /// The commit that the run builds on, as a model may see it.
    pub base: Tree,
    /// The same, with the draft's files applied.
    pub tree: Tree,
    pub draft: ChangeSet,
    pub seen: SeenFiles,
    /// The conversation so far.
    pub messages: &'a [Message],
    pub mode: Mode,
    /// The most bytes that the result may take.
    pub room: usize,
    /// A program is calling, not one of our models.
    pub direct: bool,
    pub workshop: &'a dyn Workshop,
}

/// Everything outside the draft that a tool can reach.
#[async_trait]
pub trait Workshop: Send + Sync {
    /// Runs the whole gate on the run's base with these changes.
    async fn verify(&self, draft: &ChangeSet) -> Result<Vec<Check>>;

    /// Saves a preference of the project. Saving the same one again changes nothing.
    async fn remember(&self, rule: &str) -> Result<()>;

    /// The new `package.json` and lockfile after adding packages to the base with these changes.
    async fn install(&self, files: &FileChanges, packages: Vec<String>, dev: bool) -> Result<FileChanges>;

    /// Goes back in the project's history, on top of the base with these changes.
    async fn restore(&self, files: &FileChanges, wanted: Restoration) -> Result<Outcome>;

    /// The project's database, with nothing of the draft in it.
    async fn database(&self) -> Result<Database>;

    /// The project's own HTTP API, where its images are.
    async fn storage(&self) -> Result<Api>;

    /// Tries the draft's migrations and actions on the project's database, and undoes them.
    async fn rehearse(&self, draft: &ChangeSet) -> Result<Report>;

    /// The version for a new migration in `tree`. Each counts against the project's hourly limit.
    async fn migration_version(&self, tree: &Tree) -> Result<String>;

    /// A file by its `attachment:` URL or its public one.
    async fn download(&self, source: &str, max_bytes: usize) -> Result<Bytes>;

    fn fetcher(&self) -> &Fetcher;
}

impl Workbench<'_> {
    /// A text file of the draft by its normalised path, or why a model cannot have it.
    pub fn text_file(&self, path: &str) -> Result<(&str, &Content)> {
        let unreadable = |what: &str| Error::invalid("unreadable", format_args!("{path} is {what}"));
        if path::is_secret(path) {
            return Err(unreadable("hidden, because such files hold secrets").hint("Work without it."));
        }
        let Some(file) = self.tree.get(path) else { return Err(self.missing(path)) };
        match (file.kind, file.text()) {
            (_, Some(text)) => Ok((text, &file.content)),
            (FileKind::Symlink, _) => Err(unreadable("a symbolic link")
                .hint(format_args!("It points to {}.", String::from_utf8_lossy(&file.content)))),
            (FileKind::Submodule, _) => {
                Err(unreadable("another repository").hint("Its files are out of reach."))
            }
            _ => {
                Err(unreadable("not a UTF-8 text file")
                    .hint("It can be referred to or deleted, but not read."))
            }
        }
    }

    /// The picture at an `attachment:` URL or a public one, made ready for the shop. `name` is for errors.
    pub(crate) async fn photo(&self, source: &str, name: &str) -> Result<Photo> {
        Photo::prepare(name, self.workshop.download(source.trim(), MAX_IMAGE_BYTES).await?, Fit::SHOP).await
    }

    pub fn missing(&self, path: &str) -> Error {
        if self.tree.under(&format!("{path}/")).next().is_some() {
            return Error::invalid("is_a_folder", format_args!("{path} is a folder."))
                .hint("Use list_files to see what it holds.");
        }
        let likeness = |other: &str| strsim::sorensen_dice(path, other);
        let mut near: Vec<(f64, &str)> = self.tree.paths().map(|other| (likeness(other), other)).collect();
        near.retain(|(likeness, other)| *likeness > 0.5 && !path::is_secret(other));
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let near: Vec<&str> = near.into_iter().take(3).map(|(_, path)| path).collect();
        Error::not_found("no_such_file", format_args!("There is no file {path}.")).hint(
            match near.as_slice() {
                [] => "Use list_files to find it.".to_owned(),
                near => format!("The nearest are {}.", near.join(", ")),
            },
        )
    }

    /// Lets the turn's later calls see what an earlier one did.
    pub(crate) fn absorb(&mut self, outcome: &Outcome) {
        self.room = self.room.saturating_sub(outcome.text.len());
        outcome.apply_to(&mut self.draft, &mut self.seen);
        if outcome.changes_the_draft() {
            self.tree = self.base.with(&self.draft.files);
        }
    }
}
