use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{FollowUp, Result};

use super::scheduled;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct MaintenanceScan {}

impl Tool for MaintenanceScan {
    const NAME: &str = "maintenance_scan";
    const DESCRIPTION: &str = "Crawl the site after this message's commit for errors, broken links, SEO gaps and slow \
        pages. Mechanical fixes are made; you are then given the rest.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        Ok(scheduled(bench, FollowUp::Scan))
    }
}
