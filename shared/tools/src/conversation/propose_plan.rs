use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Card, Result};

use super::fitted;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProposePlan {
    title: String,
    /// Markdown: numbered steps in the owner's words, with the pages, files and tables that each touches.
    plan: String,
}

impl Tool for ProposePlan {
    const NAME: &str = "propose_plan";
    const DESCRIPTION: &str = "Show the owner a plan to accept. If they do, its text is sent as a new request to \
        build, so it must stand on its own. Ends your turn.";
    const ACCESS: Access = Access::Plan;

    async fn run(self, _: &Workbench<'_>) -> Result<Outcome> {
        let (title, plan) = (fitted("title", &self.title, 200)?, fitted("plan", &self.plan, 20_000)?);
        let outcome = Outcome::saying(format!("Proposed a plan: {title}"));
        Ok(Outcome { card: Some(Card::Plan { title, plan }), ..outcome })
    }
}
