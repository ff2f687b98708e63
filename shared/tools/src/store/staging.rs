//! What one call's actions add up to, and looking at the shop as they would leave it.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Context, Result, StagedImage, text};
use shopwright_storefront::catalog::Plan;

use crate::Workbench;

pub(super) struct Staging<'a> {
    pub(super) bench: &'a Workbench<'a>,
    pub(super) plans: Vec<Plan>,
    pub(super) images: Vec<StagedImage>,
    /// What the model, and through it the owner, must be told.
    pub(super) findings: Vec<String>,
    pub(super) detail: Map<String, Value>,
}

impl<'a> Staging<'a> {
    pub(super) fn on(bench: &'a Workbench<'a>) -> Self {
        Self { bench, plans: Vec::new(), images: Vec::new(), findings: Vec::new(), detail: Map::new() }
    }

    /// The rows of `select` after what the run has staged and these plans. Nothing of it stays.
    pub(super) async fn peek<T: DeserializeOwned>(&self, select: &str) -> Result<Vec<T>> {
        let mut draft = self.bench.draft.clone();
        draft.actions.push(Plan::trial(&self.plans, select));
        let error = self.bench.workshop.rehearse(&draft).await.err().context("a trial did not report")?;
        Plan::rows_of_trial(&error.message).ok_or_else(|| match error.code.as_str() {
            "action_failed" => error.hint("None of this call's actions was staged."),
            "rehearsal_failed" => {
                error.hint("Nothing was staged. The shop's tables may have been changed: read the schema.")
            }
            _ => error,
        })
    }

    /// Tries the plans first, so that the model hears of a miss at once.
    pub(super) async fn finish(self) -> Result<Outcome> {
        let remarks = if self.plans.is_empty() { Vec::new() } else { self.peek(Plan::REMARKS).await? };
        let actions = Plan::after_trial(self.plans, &remarks, &self.bench.draft.actions);
        let summary = match actions.as_slice() {
            [] => "Looked at the shop's data".into(),
            [only] => only.summary.clone(),
            several => text::count(several.len(), "store action"),
        };
        let lines: Vec<_> =
            actions.iter().map(|action| action.summary.clone()).chain(self.findings).collect();
        let detail = (!self.detail.is_empty()).then_some(self.detail.into());
        let outcome = Outcome { summary, detail, ..Outcome::saying(lines.join("\n")) };
        Ok(outcome.staging(ChangeSet { actions, images: self.images, ..ChangeSet::default() }))
    }
}
