use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::{SeoChange, optimize_seo};

use super::report::report;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct OptimizeSeo(SeoChange);

impl Tool for OptimizeSeo {
    const NAME: &str = "optimize_seo";
    const DESCRIPTION: &str =
        "Set pages' meta tags, and fill gaps in Open Graph, canonical, hreflang and sitemap.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        Ok(report("Improved SEO", optimize_seo(&bench.tree, &self.0)?))
    }
}
