use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{FileChanges, Result, path};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteFile {
    path: String,
}

impl Tool for DeleteFile {
    const NAME: &str = "delete_file";
    const DESCRIPTION: &str = "Delete one file.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let path = path::normalize(&self.path)?;
        if !bench.tree.contains(&path) {
            return Err(bench.missing(&path));
        }
        Ok(Outcome::saying(format!("Deleted {path}")).staging(FileChanges::from([(path, None)])))
    }
}
