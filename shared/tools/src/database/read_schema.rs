use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Migration, Result, text};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadSchema {}

impl Tool for ReadSchema {
    const NAME: &str = "read_supabase_schema";
    const DESCRIPTION: &str = "The database's tables, columns, keys, grants, policies and functions, staged \
                               migrations included. No rows.";
    const ACCESS: Access = Access::Read;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let files = &bench.draft.files;
        let staged = if files.keys().any(|path| path.starts_with(Migration::FOLDER)) {
            bench.workshop.rehearse(&ChangeSet::from(files.clone())).await?.schema
        } else {
            None
        };
        let schema = match staged {
            Some(schema) => schema,
            None => bench.workshop.database().await?.schema().await?,
        };
        let summary = format!("The database has {}.", text::count(schema.table_count(), "table"));
        Ok(Outcome::saying(format!("{summary}\n{schema}")))
    }
}
