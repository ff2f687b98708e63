use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Result};

use super::{replace::with_line_endings_of, writing};
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct CreateOrUpdateFile {
    path: String,
    content: String,
    #[schemars(skip)]
    sha: Option<String>,
}

impl Tool for CreateOrUpdateFile {
    const NAME: &str = "create_or_update_file";
    const DESCRIPTION: &str =
        "Write a whole file. To replace one that exists, first read all of it in this message.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let path = writing::writable(&self.path)?;
        if !bench.tree.contains(&path) {
            return writing::stage("Created", path, self.content, true);
        }
        let (old, content) = bench.text_file(&path)?;
        let (read, total) = (writing::knowledge(bench, &path, content, self.sha)?.lines, old.lines().count());
        if read < total {
            let message = format!("You have read {read} of the {total} lines of {path} in this message.");
            return Err(Error::conflict("unread", message).hint(format_args!(
                "Read the rest with read_file from offset {}, or use edit_file.",
                read + 1
            )));
        }
        writing::stage("Rewrote", path, with_line_endings_of(old, &self.content), true)
    }
}
