use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::{Outcome, Schedule};
use shopwright_protocol::{Card, Result};

use crate::{Access, Tool, Workbench, conversation::fitted};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProposeAutomation {
    name: String,
    /// Five cron fields
    schedule: String,
    /// The owner's, by IANA name (lib/site.ts may have it)
    time_zone: String,
    /// Sent to you each time; must stand alone
    message: String,
}

impl Tool for ProposeAutomation {
    const NAME: &str = "propose_automation";
    const DESCRIPTION: &str =
        "Propose a message that runs on a schedule, for the owner to accept. Ends your turn.";
    const ACCESS: Access = Access::Write;

    async fn run(self, _: &Workbench<'_>) -> Result<Outcome> {
        let when = Schedule::parse(&self.schedule, &self.time_zone)?.describe();
        let card = Card::Automation {
            name: fitted("name", &self.name, 80)?,
            schedule: self.schedule.trim().into(),
            time_zone: self.time_zone.trim().into(),
            message: fitted("message", &self.message, 4000)?,
        };
        Ok(Outcome { card: Some(card), ..Outcome::saying(format!("Proposed: {when}.")) })
    }
}
