use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;
use shopwright_storefront::catalog::{Shop, analytics::Question};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct AnswerAnalytics(Question);

impl Tool for AnswerAnalytics {
    const NAME: &str = "answer_analytics";
    const DESCRIPTION: &str = "Show the owner a report. Called alone, it is your whole answer.";
    const ACCESS: Access = Access::Read;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let shop = Shop::read(&bench.base)?;
        let inquiry = self.0.about(&shop, Timestamp::now())?;
        let report = inquiry.report(bench.workshop.database().await?.query(&inquiry.sql()).await?)?;
        Ok(Outcome {
            text: format!(
                "{}{}",
                if bench.direct { "" } else { "The owner has been shown this:\n" },
                report.text
            ),
            summary: "Read the shop's figures".into(),
            detail: Some(json!(report)),
            answer: Some(report.text),
            ..Outcome::default()
        })
    }
}
