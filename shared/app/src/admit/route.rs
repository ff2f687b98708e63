//! A message's mode and tier: what the user pinned, and the classifier's choice for the rest.

use shopwright_engine::{Admission, least_ceiling};
use shopwright_protocol::{Mode, Tier};

use super::{NewMessage, filters::Rejection, start::Standing};
use crate::{
    App,
    classify::{Choice, classify},
    records::thread::{Kind, Memory},
};

pub(super) struct Router<'a> {
    pub(super) admission: &'a Admission,
    pub(super) message: &'a NewMessage,
    pub(super) standing: &'a Standing,
    /// The thread's last run asked something, which this message may be the answer to.
    pub(super) answers_card: bool,
    pub(super) file_count: Option<usize>,
}

impl Router<'_> {
    /// The classifier's cost goes in `cost_micros`, whatever it says.
    pub(super) async fn choose(&self, app: &App, cost_micros: &mut u64) -> Result<Choice, Rejection> {
        let (NewMessage { mode, tier, .. }, memory) = (self.message, self.standing.memory()?);
        if let Some(mode) = *mode {
            memory.summary.allows(mode)?;
        }
        if let (Some(mode), Some(tier)) = (*mode, *tier) {
            return Ok(Choice { mode, tier });
        }
        let guess = in_context(self.ask_classifier(app, cost_micros).await?, memory, self.answers_card);
        Ok(Choice { mode: mode.unwrap_or(guess.mode), tier: tier.unwrap_or(guess.tier) })
    }

    async fn ask_classifier(&self, app: &App, cost_micros: &mut u64) -> Result<Choice, Rejection> {
        let (model, text) = (app.models()?.for_tier(Tier::Simple), self.admission.task.text());
        // The classifier is free, but not for someone who could pay for nothing after it.
        let least = least_ceiling(model.price, text.len(), 0).min(self.admission.limits.ceiling_micros);
        app.ledger().ensure_funds(&self.standing.books, least)?;
        let patience = app.settings.conversation.classifier_patience;
        let classification = classify(model, text, self.file_count, patience).await;
        *cost_micros = classification.cost_micros;
        classification.violation.map_or(Ok(classification.choice), |violation| Err(violation.into()))
    }
}

/// The classifier sees one message. This adds what the thread knows.
fn in_context(Choice { mut mode, mut tier }: Choice, memory: &Memory, answers_card: bool) -> Choice {
    if mode == Mode::Build && memory.summary.kind == Some(Kind::Automations) {
        mode = Mode::Agent;
    }
    let Some(last) = memory.asker.as_ref().filter(|_| answers_card).or(memory.last.as_ref()) else {
        return Choice { mode, tier };
    };
    // "Try again" and "the blue one" are short, but the work that they carry on is not.
    if mode != Mode::Ask && (last.stumbled || answers_card) {
        tier = tier.max(last.tier);
    }
    if mode.writes() && answers_card && last.mode == Mode::Plan {
        mode = Mode::Plan;
    }
    if last.stumbled {
        tier = if tier == Tier::Simple { Tier::Medium } else { Tier::Complex };
    }
    Choice { mode, tier }
}
