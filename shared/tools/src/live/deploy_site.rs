use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{FollowUp, Result};

use super::scheduled;
use crate::{Access, Tool, Workbench};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DeploySite {
    /// Publish nothing: give a preview address
    preview: bool,
    /// Rebuild the commit that is live, as after changing a key
    again: bool,
    /// The owner has seen the open launch checklist and insists
    anyway: bool,
}

impl Tool for DeploySite {
    const NAME: &str = "deploy_site";
    const DESCRIPTION: &str = "Publish the site after this message's commit; an unhealthy deploy is rolled back. \
        Only when the owner asks: it costs hosting credits.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let follow_up = match self {
            Self { preview: true, .. } => FollowUp::Preview,
            Self { again: true, .. } => FollowUp::Redeploy,
            Self { anyway, .. } => FollowUp::Deploy { anyway },
        };
        Ok(scheduled(bench, follow_up))
    }
}
