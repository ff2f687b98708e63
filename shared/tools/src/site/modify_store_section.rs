use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Result};
use shopwright_storefront::{SectionChange, modify_section};

use super::{evidence::Evidence, report::report};
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct ModifyStoreSection(SectionChange);

impl Tool for ModifyStoreSection {
    const NAME: &str = "modify_store_section";
    const DESCRIPTION: &str = "Change, add, move or remove one section, with no need to read it.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let evidence = Evidence::of(bench);
        if self.0.invents_reviews(&bench.tree, |quote| evidence.has(quote)) {
            return Err(Error::invalid(
                "invented",
                "These reviews are not in the owner's messages or on the site",
            )
            .hint("Ask the owner to paste their real ones."));
        }
        let done = format!("{} the section {}", if self.0.remove { "Removed" } else { "Changed" }, self.0.id);
        Ok(report(&done, modify_section(&bench.tree, &self.0)?))
    }
}
