use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::{self as storefront, SiteSpec};

use super::{evidence::Evidence, report::report};
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateStoreWebsite {
    #[schemars(with = "Map<String, Value>")]
    spec: Value,
    #[serde(default)]
    overwrite: Vec<String>,
}

impl Tool for GenerateStoreWebsite {
    const NAME: &str = "generate_store_website";
    const DESCRIPTION: &str = "As generate_store_with_seo, with the same arguments, but no SEO pass.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        Ok(report("Built the site", generate(bench, self.spec, &self.overwrite)?))
    }
}

pub(super) fn generate(
    bench: &Workbench<'_>,
    spec: Value,
    overwrite: &[String],
) -> Result<storefront::Outcome> {
    let mut spec = SiteSpec::from_json(spec)?;
    let evidence = Evidence::of(bench);
    let invented = spec.drop_invented(|claim| evidence.has(claim));
    let mut site = storefront::generate(&bench.tree, &spec, overwrite)?;
    if !invented.is_empty() {
        site.notes.push(format!("Left out, because the owner did not give them: {}.", invented.join(", ")));
    }
    Ok(site)
}
