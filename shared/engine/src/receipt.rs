//! The receipt, and the server's own closing words: what really happened, whatever the model said.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Finish, Receipt, Result, Status, Stop, dollars, text};

use crate::{Admission, Landing, Outcome, State, Task, state::Phase};

const FREE: &str = "This message was free.";
const ERROR_TAIL_BYTES: usize = 3000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub receipt: Receipt,
    /// The server's part of the receipt's text, which no stream has shown yet.
    pub closing: String,
}

/// The receipt as it stands: the final one, or that of a run still going.
pub fn receipt(state: &State) -> Receipt {
    match &state.ending {
        Some(ending) => ending.receipt.clone(),
        None => facts(state, Status::Running),
    }
}

/// The facts of a run whose next step is to finish. `charged_micros` is what it owes before the ledger's
/// daily allowance, which is what makes a stopped or rejected run free.
pub fn bill(state: &State) -> Receipt {
    let receipt = facts(state, status(state));
    let due = match receipt.status {
        Status::Failed => 0,
        Status::Answered if is_silent(state) => 0,
        // The call that Stop cut short counts, or stopping would cost nothing however often it was done.
        Status::Cancelled => receipt.cost_micros,
        _ => state.meter.earned_micros,
    };
    Receipt { charged_micros: due.min(state.admission.limits.ceiling_micros), ..receipt }
}

/// The end of a run that admission answered, or refused, by itself.
pub fn ending_at_admission(admission: &Admission, answer: Result<String>) -> Ending {
    let status = if answer.is_ok() { Status::Answered } else { Status::Refused };
    let words = answer.as_ref().map_or_else(|refusal| format!("{refusal}\n\n{FREE}"), String::clone);
    let closing = [Some(words.as_str()), admission.task.remark()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n\n");
    let facts = facts(&State::new(admission.clone()), status);
    Ending { receipt: Receipt { text: closing.clone(), error: answer.err(), ..facts }, closing }
}

/// How a run ends, once the ledger has said what its [`bill`] comes to.
pub fn ending(state: &State, charged_micros: u64) -> Ending {
    let mut receipt = Receipt { charged_micros, ..bill(state) };
    let is_empty = receipt.status == Status::Answered && is_silent(state);
    let gave_nothing =
        is_empty || matches!(receipt.status, Status::Failed | Status::Cancelled | Status::Rejected);
    let money = (gave_nothing && state.admission.model().is_some()).then(|| match charged_micros {
        0 => FREE.to_owned(),
        _ => format!(
            "Today's allowance for stopped and rejected work is used up, so this message cost {}.",
            dollars(charged_micros)
        ),
    });
    let remark = state.admission.task.remark().map(String::from);
    let notes =
        [why_the_turns_ended(state), what_happened(state, &receipt), state.sequel_words(), money, remark];
    let closing = notes.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    let mut paragraphs = [receipt.text.as_str(), closing.as_str()];
    if receipt.status == Status::Failed {
        paragraphs.reverse();
    }
    receipt.text = paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
    Ending { receipt, closing }
}

fn is_silent(state: &State) -> bool {
    state.answer.is_empty() && state.sequel_words().is_none()
}

fn status(state: &State) -> Status {
    match &state.phase {
        Phase::Cancelled => Status::Cancelled,
        Phase::Failed(_) => Status::Failed,
        Phase::Red(_) => Status::Rejected,
        Phase::Landed(_) => Status::Committed,
        _ if state.stop == Some(Stop::Card) => Status::NeedsInput,
        _ => match error(state) {
            Some(error) if error.code == Outcome::BROKE_THE_RULES => Status::Rejected,
            Some(_) => Status::Failed,
            None => Status::Answered,
        },
    }
}

/// The outcome of a tool that was called directly.
fn direct_outcome(state: &State) -> Option<&Outcome> {
    state.turn.outcomes.first().filter(|_| matches!(state.admission.task, Task::Tool(_)))
}

fn error(state: &State) -> Option<&Error> {
    own_error(state).or(state.sequel.failure.as_ref())
}

/// What went wrong up to the commit.
fn own_error(state: &State) -> Option<&Error> {
    match &state.phase {
        Phase::Failed(error) => Some(error),
        _ => direct_outcome(state)?.error.as_ref(),
    }
}

fn facts(state: &State, status: Status) -> Receipt {
    let Landing { commit, branch, files, migrations, actions, .. } =
        state.landing().cloned().unwrap_or_default();
    let direct = direct_outcome(state).filter(|outcome| outcome.error.is_none());
    Receipt {
        run: state.admission.run.clone(),
        status,
        stop: state.stop,
        mode: state.admission.mode,
        tier: state.admission.tier,
        turns: state.turns,
        repairs: state.repairs.len() as u32,
        text: direct.map_or_else(|| state.answer.join("\n\n"), |outcome| outcome.text.clone()),
        branch: commit.is_some().then_some(branch),
        commit,
        files,
        migrations,
        actions,
        checks: state.checks.clone(),
        card: match &state.phase {
            Phase::Held(card) => Some(card.clone()),
            _ if status == Status::NeedsInput => state.turn.card().cloned().or_else(|| state.sequel.card()),
            _ => None,
        },
        scan: state.scan_report(),
        domain: state.sequel.domain.clone(),
        deploy: state.sequel.deploy.clone(),
        error: error(state).cloned(),
        result: direct.and_then(|outcome| outcome.detail.clone()),
        usage: state.meter.usage,
        cost_micros: state.meter.earned_micros + state.meter.wasted_micros,
        charged_micros: 0,
    }
}

fn why_the_turns_ended(state: &State) -> Option<String> {
    let limits = &state.admission.limits;
    let limit = match state.stop? {
        Stop::TurnCap => "its limit of turns".to_owned(),
        Stop::TokenBudget => "its limit of tokens".to_owned(),
        Stop::TimeLimit => "its time limit".to_owned(),
        Stop::CostCeiling => format!("its cost ceiling of {}", dollars(limits.ceiling_micros)),
        Stop::NoProgress => {
            return Some("The work stopped because it was no longer getting anywhere.".into());
        }
        Stop::Natural if state.last_finish == Some(Finish::Length) => "the model's output limit".to_owned(),
        Stop::Natural if state.last_finish == Some(Finish::Refusal) => {
            return Some("The model declined to go on.".into());
        }
        Stop::Natural | Stop::Card | Stop::Cancelled | Stop::Error => return None,
    };
    Some(format!("This message reached {limit}, so the work may be unfinished. Send another to carry on."))
}

fn what_happened(state: &State, receipt: &Receipt) -> Option<String> {
    if let Some(error) = own_error(state) {
        return Some(error.to_string());
    }
    match &state.phase {
        Phase::Landed(landing) => landing.caveat.clone(),
        Phase::Held(_) => Some("Nothing has changed yet: what is at stake now needs your approval.".into()),
        Phase::Cancelled => Some("Stopped. Nothing was changed.".into()),
        Phase::Red(errors) => {
            let errors = errors.join("\n");
            let tail = text::inside_fence(text::tail(&errors, ERROR_TAIL_BYTES));
            Some(format!("The change did not pass its checks, so nothing was changed.\n\n```\n{tail}\n```"))
        }
        _ if receipt.status != Status::Answered || state.admission.model().is_none() => None,
        _ if state.sequel_words().is_some() => None,
        _ if state.answer.is_empty() => Some("The model gave no answer, and nothing was changed.".into()),
        _ if state.admission.mode.writes() && state.a_tool_failed => Some("Nothing was changed.".into()),
        _ => None,
    }
}
