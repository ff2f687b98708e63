use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::{Asset, add_assets};

use super::report::report;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateImageAssets {
    assets: Vec<Asset>,
}

impl Tool for GenerateImageAssets {
    const NAME: &str = "generate_image_assets";
    const DESCRIPTION: &str = "Add SVG logos, icons or art that you draw. Each is served at /art/NAME.svg.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        Ok(report("Added the images", add_assets(&bench.tree, &self.assets)?))
    }
}
