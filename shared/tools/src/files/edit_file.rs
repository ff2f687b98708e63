use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;

use super::{replace::replace, writing};
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct EditFile {
    path: String,
    /// Text to replace, with just enough around it to be unique.
    old: String,
    new: String,
    /// Replace every match.
    #[serde(default)]
    all: bool,
    #[schemars(skip)]
    sha: Option<String>,
}

impl Tool for EditFile {
    const NAME: &str = "edit_file";
    const DESCRIPTION: &str =
        "Replace text in a file that you have read. Several edits to one file can share a turn.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let path = writing::writable(&self.path)?;
        let (before, content) = bench.text_file(&path)?;
        let known = writing::knowledge(bench, &path, content, self.sha)?.lines >= before.lines().count();
        writing::stage("Edited", path, replace(before, &self.old, &self.new, self.all)?, known)
    }
}
