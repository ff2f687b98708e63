use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::{Outcome, prompt};
use shopwright_protocol::{FileChanges, Result, path, text};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ScaffoldNextProject {}

impl Tool for ScaffoldNextProject {
    const NAME: &str = "scaffold_next_project";
    const DESCRIPTION: &str =
        "Start an empty repository with a complete, unbranded Next.js and Supabase shop.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        if let Some(manifest) = bench.tree.paths().find(|file| path::file_name(file) == "package.json") {
            return Ok(Outcome::saying(format!("Skipped: there is already a project ({manifest}).")));
        }
        // A README or a licence that the repository was created with is the owner's.
        let files: FileChanges = shopwright_storefront::scaffold()
            .iter()
            .filter(|(path, _)| !bench.tree.contains(path))
            .map(|(path, file)| (path.to_owned(), Some(file.content.clone())))
            .collect();
        let map = prompt::map(&bench.tree.with(&files));
        Ok(Outcome::saying(format!("Scaffolded the project: {}\n{map}", text::count(files.len(), "file")))
            .staging(files))
    }
}
