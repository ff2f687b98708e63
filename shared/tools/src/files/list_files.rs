use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Result, text};

use super::listing;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListFiles {
    /// Such as app/**/*.tsx, *.css or a folder. Default: all.
    glob: Option<String>,
    offset: Option<usize>,
}

impl Tool for ListFiles {
    const NAME: &str = "list_files";
    const DESCRIPTION: &str = "List the repository's files, staged changes included.";
    const ACCESS: Access = Access::Read;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let files = listing::matching(&bench.tree, self.glob.as_deref())?;
        let paths = files.iter().map(|(path, _)| (*path).to_owned());
        let page = listing::page(paths, self.offset.unwrap_or(0), bench.room);
        Ok(Outcome {
            text: if page.is_empty() { "No files.".into() } else { page },
            summary: format!("Listed {}", text::count(files.len(), "file")),
            ..Outcome::default()
        })
    }
}
