//! What a run does next.

use std::time::Duration;

use shopwright_protocol::{Error, Finish, Stop, ToolCall};

use crate::{Entry, Errand, ModelTerms, State, sequel, state::Phase};

/// A provider that asks for a longer wait than this has, for a person who is watching, said no.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(120);
/// The first turn and three continuations are never judged on their progress.
const TURNS_OF_GRACE: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Wait for the project, find its head, and gather what the model starts from.
    Brief,
    CallModel {
        after: Duration,
        max_output: u32,
    },
    /// Run these calls, or a first part of them, with results of at most `room` bytes in all.
    RunTools {
        calls: Vec<ToolCall>,
        room: usize,
    },
    Verify,
    /// With `may_replay` off, a head that has moved sends the commit to a side branch.
    Ship {
        may_replay: bool,
    },
    /// Take one step of a scan, a domain change or a deploy.
    Follow {
        errand: Errand,
        after: Duration,
    },
    /// A decision that needs no effect, only its place in the journal.
    Record(Entry),
    Finish,
}

/// `None` once the run has finished. `now` is in Unix milliseconds.
pub fn next(state: &State, now: u64) -> Option<Step> {
    if state.ending.is_some() {
        return None;
    }
    let step = match &state.phase {
        Phase::Talking if state.brief.is_none() => Step::Brief,
        Phase::Talking => talk(state, now),
        Phase::Verifying if state.stop == Some(Stop::Card) || state.draft.is_empty() => Step::Finish,
        Phase::Verifying => Step::Verify,
        Phase::Green if state.shipping => {
            Step::Ship { may_replay: state.replays < state.admission.limits.replays }
        }
        Phase::Green => Step::Record(Entry::ShippingBegan),
        Phase::Red(errors) if can_repair(state, errors, now) => Step::Record(Entry::RepairOpened),
        Phase::Red(_) | Phase::Landed(_) | Phase::Held(_) | Phase::Cancelled | Phase::Failed(_) => {
            Step::Finish
        }
    };
    Some(sequel::intercept(state, step, now))
}

fn talk(state: &State, now: u64) -> Step {
    let stopped = |stop| Step::Record(Entry::Stopped(stop));
    let limits = &state.admission.limits;
    if state.turn.card().is_some() {
        return stopped(Stop::Card);
    }
    if let calls @ [_, ..] = state.turn.pending() {
        let used: usize = state.turn.outcomes.iter().map(|outcome| outcome.text.len()).sum();
        return Step::RunTools { calls: calls.to_vec(), room: state.meter.room(limits).saturating_sub(used) };
    }
    let Some(model) = state.admission.model() else { return stopped(Stop::Natural) };
    let max_output = match may_continue(state, model, now) {
        Ok(max_output) => max_output,
        Err(stop) => return stopped(stop),
    };
    match state.call.failures.as_slice() {
        [] => Step::CallModel { after: Duration::ZERO, max_output },
        failures @ [.., last] => match retry_after(state, last, failures.len() as u32) {
            Some(after) => Step::CallModel { after, max_output },
            None => Step::Record(Entry::Failed(last.clone())),
        },
    }
}

/// The next call's output limit, or the rule that ends the turns.
fn may_continue(state: &State, model: &ModelTerms, now: u64) -> Result<u32, Stop> {
    let limits = &state.admission.limits;
    let allowance = allowance(state, model, now);
    if state.turn.is_last() {
        // An answer that we cut short ourselves did not end naturally.
        let cut_by_us = state.turn.finish == Some(Finish::Length) && state.call.max_output < model.max_output;
        return Err(allowance.err().filter(|_| cut_by_us).unwrap_or(Stop::Natural));
    }
    let last_for_repairs = state.repairs.last().map(|repair| repair.after_turn + limits.repair_turns);
    let last_turn = match last_for_repairs.max(state.last_turn_for_fixes()) {
        Some(end_of_the_round) => end_of_the_round,
        None if state.admission.mode.writes() => limits.turns,
        None => limits.reading_turns,
    };
    if state.turns >= last_turn {
        return Err(Stop::TurnCap);
    }
    if state.turns >= TURNS_OF_GRACE && state.idle_turns >= 2 {
        return Err(Stop::NoProgress);
    }
    allowance
}

fn allowance(state: &State, model: &ModelTerms, now: u64) -> Result<u32, Stop> {
    let limits = &state.admission.limits;
    if now.saturating_sub(state.admission.at) >= limits.turns_end_after_ms {
        return Err(Stop::TimeLimit);
    }
    state.meter.allowance(model, limits)
}

fn retry_after(state: &State, error: &Error, failures: u32) -> Option<Duration> {
    let limits = &state.admission.limits;
    let backoff =
        Duration::from_millis(limits.first_retry_ms.saturating_mul(2u64.saturating_pow(failures - 1)));
    let wait = error.retry_after.map_or(backoff, |seconds| Duration::from_secs(seconds.into()));
    (error.is_transient() && failures < limits.attempts && wait <= LONGEST_RETRY_AFTER).then_some(wait)
}

fn can_repair(state: &State, errors: &[String], now: u64) -> bool {
    (state.repairs.len() as u32) < state.admission.limits.repair_rounds
        && state.repairs.iter().all(|earlier| earlier.errors != errors)
        && may_open_a_round(state, now)
}

/// Whether there is a model to give more turns to, and the means to pay for one.
pub(crate) fn may_open_a_round(state: &State, now: u64) -> bool {
    state.admission.model().is_some_and(|model| allowance(state, model, now).is_ok())
}
