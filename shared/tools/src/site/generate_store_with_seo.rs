use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::{SeoChange, SiteSpec, optimize_seo};

use super::{generate_store_website::generate, report::report};
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateStoreWithSeo {
    #[schemars(with = "SiteSpec")]
    spec: Value,
    /// Hand-edited paths that the owner agreed to lose
    #[serde(default)]
    overwrite: Vec<String>,
}

impl Tool for GenerateStoreWithSeo {
    const NAME: &str = "generate_store_with_seo";
    const DESCRIPTION: &str = "Build or rebuild the whole site, with SEO, in one call; it scaffolds an empty \
        repository too. Cart, checkout, booking, blog and admin are built in. Design for this brand: give the \
        home page 5 to 7 sections of varied layout and tone, and add 8 products. Hand edits are kept.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let mut site = generate(bench, self.spec, &self.overwrite)?;
        let generated = bench.tree.with(&site.files);
        let seo = optimize_seo(&generated, &SeoChange::default())?;
        site.files = bench.tree.changes_to(&generated.with(&seo.files));
        site.kept.extend(seo.kept);
        site.failed.extend(seo.failed);
        site.notes.extend(seo.notes);
        Ok(report("Built the site", site))
    }
}
