//! A message's mode and tier: what the user pinned, and the classifier's choice for the rest.

use shopwright_engine::{Admission, Base, least_ceiling};
use shopwright_protocol::{Mode, Tier};

use super::{NewMessage, Rejection};
use crate::{
    App,
    classify::{Choice, classify},
    records::thread::{Kind, Memory},
    repository,
};

/// `answers_card`: the thread's last run asked something, which this message may be the answer to.
pub(super) async fn choose(
    app: &App,
    admission: &Admission,
    message: &NewMessage,
    memory: &Memory,
    answers_card: bool,
    base: &Base,
) -> Result<Choice, Rejection> {
    if let Some(mode) = message.mode {
        memory.summary.allows(mode)?;
    }
    if let (Some(mode), Some(tier)) = (message.mode, message.tier) {
        return Ok(Choice { mode, tier });
    }
    let guess = in_context(ask_classifier(app, admission, base).await?, memory, answers_card);
    Ok(Choice { mode: message.mode.unwrap_or(guess.mode), tier: message.tier.unwrap_or(guess.tier) })
}

async fn ask_classifier(app: &App, admission: &Admission, base: &Base) -> Result<Choice, Rejection> {
    let (model, ledger) = (app.models()?.for_tier(Tier::Simple), app.ledger());
    // The classifier is free, but not for someone who could pay for nothing after it.
    let least =
        least_ceiling(model.price, admission.task.text().len(), 0).min(admission.limits.ceiling_micros);
    let (file_count, ()) = tokio::try_join!(
        repository::file_count(app, &admission.project, base),
        ledger.ensure_funds(&admission.user, least, admission.at),
    )?;
    let load_files = async {
        // This only warms the cache. The run loads them again, and deals with any failure.
        if let Some(commit) = &base.commit {
            _ = repository::snapshot(app, &admission.project, commit).await;
        }
    };
    let patience = app.settings.conversation.classifier_patience;
    let (classification, ()) =
        tokio::join!(classify(model, admission.task.text(), file_count, patience), load_files);
    ledger.absorb(classification.cost_micros, admission.at).await?;
    classification.violation.map_or(Ok(classification.choice), |violation| Err(violation.into()))
}

/// The classifier sees one message. This adds what the thread knows.
fn in_context(Choice { mut mode, mut tier }: Choice, memory: &Memory, answers_card: bool) -> Choice {
    if mode == Mode::Build && memory.summary.kind == Some(Kind::Automations) {
        mode = Mode::Agent;
    }
    let Some(last) = &memory.last else { return Choice { mode, tier } };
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
