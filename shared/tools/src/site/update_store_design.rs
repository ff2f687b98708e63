use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::update_design;

use super::report::report;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct UpdateStoreDesign {
    #[schemars(with = "Map<String, Value>")]
    design: Value,
    #[serde(default)]
    overwrite: Vec<String>,
}

impl Tool for UpdateStoreDesign {
    const NAME: &str = "update_store_design";
    const DESCRIPTION: &str = "Restyle the site. `design` is as in the spec; give only what changes.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        Ok(report("Changed the design", update_design(&bench.tree, self.design, &self.overwrite)?))
    }
}
