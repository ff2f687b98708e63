//! A run's state: nothing but the fold of its journal.

use shopwright_protocol::{
    Card, ChangeSet, Check, Error, Finish, Message, ModelFailure, Reply, Stop, ToolCall, ToolResult, Usage,
};

use crate::{
    Admission, Base, Brief, Ending, Entry, Landing, Outcome, SeenFiles, Shipment, Task, Undoing,
    budget::{self, Meter},
    prompt,
    sequel::Sequel,
};

#[derive(Clone, Debug)]
pub struct State {
    pub admission: Admission,
    pub brief: Option<Brief>,
    pub base: Base,
    /// The model's input, which only grows.
    pub messages: Vec<Message>,
    pub draft: ChangeSet,
    pub seen: SeenFiles,
    pub undoing: Vec<Undoing>,
    pub turns: u32,
    pub ending: Option<Ending>,
    pub(crate) meter: Meter,
    pub(crate) call: Call,
    pub(crate) turn: Turn,
    /// Turns in a row that got nowhere.
    pub(crate) idle_turns: u32,
    /// Why the turns ended. A repair round does not clear it.
    pub(crate) stop: Option<Stop>,
    /// How the model ended the last of them.
    pub(crate) last_finish: Option<Finish>,
    pub(crate) phase: Phase,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) replays: u32,
    pub(crate) checks: Vec<Check>,
    pub(crate) shipping: bool,
    pub(crate) sequel: Sequel,
    pub(crate) a_tool_failed: bool,
    /// The model's words so far, a paragraph for each turn.
    pub(crate) answer: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Phase {
    Talking,
    Verifying,
    Green,
    Red(Vec<String>),
    Landed(Landing),
    /// Green, but the database waits for the owner's approval.
    Held(Card),
    Cancelled,
    Failed(Error),
}

/// The model call that the run is trying to make.
#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    pub(crate) in_flight: bool,
    pub(crate) max_output: u32,
    pub(crate) text: String,
    pub(crate) failures: Vec<Error>,
}

/// The latest response, and what its calls have done so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turn {
    pub(crate) finish: Option<Finish>,
    pub(crate) calls: Vec<ToolCall>,
    pub(crate) outcomes: Vec<Outcome>,
    tokens_before: u64,
    advanced: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Repair {
    pub(crate) errors: Vec<String>,
    pub(crate) after_turn: u32,
}

impl Turn {
    pub(crate) fn pending(&self) -> &[ToolCall] {
        self.calls.get(self.outcomes.len()..).unwrap_or_default()
    }

    pub(crate) fn card(&self) -> Option<&Card> {
        self.outcomes.iter().find_map(|outcome| outcome.card.as_ref())
    }

    /// Whether the model has had its say: it called nothing, or only tools that answer the owner.
    pub(crate) fn is_last(&self) -> bool {
        self.finish.is_some() && self.outcomes.iter().all(|outcome| outcome.answer.is_some())
    }
}

impl State {
    pub fn new(admission: Admission) -> Self {
        Self {
            admission,
            brief: None,
            base: Base::default(),
            messages: Vec::new(),
            draft: ChangeSet::default(),
            seen: SeenFiles::new(),
            undoing: Vec::new(),
            turns: 0,
            ending: None,
            meter: Meter::default(),
            call: Call::default(),
            turn: Turn::default(),
            idle_turns: 0,
            stop: None,
            last_finish: None,
            phase: Phase::Talking,
            repairs: Vec::new(),
            replays: 0,
            checks: Vec::new(),
            shipping: false,
            sequel: Sequel::default(),
            a_tool_failed: false,
            answer: Vec::new(),
        }
    }

    /// `None` for a journal that does not start with its admission, such as an empty one.
    pub fn fold<'a>(journal: impl IntoIterator<Item = &'a Entry>) -> Option<Self> {
        let mut entries = journal.into_iter();
        let Entry::Admitted(admission) = entries.next()? else { return None };
        let mut state = Self::new((**admission).clone());
        entries.for_each(|entry| state.apply(entry));
        Some(state)
    }

    /// Once shipping has begun, Stop waits for it.
    pub fn can_be_stopped(&self) -> bool {
        !self.shipping && !matches!(self.phase, Phase::Cancelled | Phase::Failed(_))
    }

    /// Whether the journal has announced a model call that has not ended. Admission announces the first.
    pub fn has_asked(&self) -> bool {
        self.call.in_flight
    }

    /// Whether the latest turn's last call went wrong.
    pub fn ended_on_a_failed_tool(&self) -> bool {
        let last_results = self.messages.iter().rev().find_map(|message| match message {
            Message::Results(results) => results.last(),
            _ => None,
        });
        last_results.is_some_and(|result| result.is_error)
    }

    pub fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Admitted(_) | Entry::Notice(_) | Entry::Checked(_) => {}
            Entry::Resumed => self.abandon_call(),
            Entry::Briefed(brief) => self.begin(brief),
            Entry::Asked { max_output } => {
                self.call.in_flight = true;
                self.call.max_output = *max_output;
                self.call.text.clear();
            }
            Entry::Said(text) => self.call.text.push_str(text),
            Entry::Replied(reply) => self.take_reply(reply),
            Entry::Broke(failure) => self.take_failure(failure),
            Entry::Worked(outcomes) => outcomes.iter().for_each(|outcome| self.take_outcome(outcome)),
            Entry::Stopped(stop) => {
                // A round of repairs or fixes that simply ends says nothing new about why the run's turns did.
                if self.stop.is_none() || !matches!(stop, Stop::Natural | Stop::TurnCap) {
                    (self.stop, self.last_finish) = (Some(*stop), self.turn.finish);
                }
                self.phase = Phase::Verifying;
            }
            Entry::Judged(checks) => self.take_verdict(checks),
            Entry::RepairOpened => self.open_repair(),
            Entry::ShippingBegan => self.shipping = true,
            Entry::Shipped(shipment) => self.take_shipment(shipment),
            Entry::Followed(followed) => self.follow(followed),
            Entry::Cancelled => self.break_off(Stop::Cancelled, Phase::Cancelled),
            Entry::Failed(error) => self.break_off(Stop::Error, Phase::Failed(error.clone())),
            Entry::Finished(ending) => self.ending = Some((**ending).clone()),
        }
    }

    fn begin(&mut self, brief: &Brief) {
        self.base = brief.base.clone();
        self.draft = brief.draft.clone();
        self.seen = brief.seen.clone();
        self.undoing = brief.undoing.clone();
        self.sequel.intentions = brief.intentions.clone();
        self.brief = Some(brief.clone());
        match self.admission.task.clone() {
            Task::Message { text, images, .. } => {
                self.meter.add_brief(brief);
                brief
                    .history
                    .iter()
                    .cloned()
                    .chain([Message::User { text, images }])
                    .for_each(|m| self.push(m));
            }
            Task::Tool(call) => self.turn.calls = vec![call],
            Task::Unasked { .. } => {}
        }
    }

    fn push(&mut self, message: Message) {
        self.meter.add_message(&message);
        self.messages.push(message);
    }

    fn take_reply(&mut self, reply: &Reply) {
        let tokens_before = self.meter.tokens();
        self.meter.add_reply(reply);
        self.turns += 1;
        self.call = Call { max_output: self.call.max_output, ..Call::default() };
        self.turn = Turn {
            finish: Some(reply.finish),
            calls: reply.calls().cloned().collect(),
            tokens_before,
            ..Turn::default()
        };
        self.say(&reply.text());
        if !reply.blocks.is_empty() {
            self.messages.push(Message::Assistant(reply.blocks.clone()));
        }
    }

    fn take_failure(&mut self, failure: &ModelFailure) {
        self.call.in_flight = false;
        self.call.failures.push(failure.error.clone());
        self.waste(failure.usage);
    }

    /// A call that was cut short reports no usage, but the provider still bills it.
    fn abandon_call(&mut self) {
        if std::mem::take(&mut self.call.in_flight) {
            let output = budget::tokens_in(self.call.text.len());
            self.waste(Usage { input: self.meter.input_tokens(), output, ..Usage::default() });
        }
    }

    fn waste(&mut self, usage: Usage) {
        if let Some(model) = self.admission.model() {
            self.meter.add_waste(usage, model.price.cost(usage));
        }
    }

    fn take_outcome(&mut self, outcome: &Outcome) {
        let learned = outcome.seen.iter().any(|(path, seen)| self.seen.get(path) != Some(seen));
        self.turn.advanced |= learned || outcome.changes_the_draft();
        self.a_tool_failed |= outcome.error.is_some();
        outcome.apply_to(&mut self.draft, &mut self.seen);
        self.say(outcome.answer.as_deref().unwrap_or_default());
        self.undoing.extend(outcome.undoing.clone());
        if let Some(call) = self.turn.pending().first() {
            self.sequel.intentions.note(call, outcome);
        }
        self.turn.outcomes.push(outcome.clone());
        if self.turn.pending().is_empty() {
            self.close_turn();
        }
    }

    fn close_turn(&mut self) {
        let results = self.turn.calls.iter().zip(&self.turn.outcomes).map(|(call, outcome)| ToolResult {
            call_id: call.id.clone(),
            text: outcome.text.as_str().into(),
            is_error: outcome.error.is_some(),
        });
        self.push(Message::Results(results.collect()));
        let added = self.meter.tokens().saturating_sub(self.turn.tokens_before);
        let idle = added < budget::IDLE_TURN_TOKENS && !self.turn.advanced;
        self.idle_turns = if idle { self.idle_turns + 1 } else { 0 };
    }

    fn take_verdict(&mut self, checks: &[Check]) {
        self.checks = checks.to_vec();
        let is_red = checks.iter().any(Check::failed);
        self.phase = if is_red { Phase::Red(Check::errors_of(checks)) } else { Phase::Green };
    }

    fn open_repair(&mut self) {
        let Phase::Red(errors) = self.phase.clone() else { return };
        let round = self.repairs.len() as u32 + 1;
        self.open_round(prompt::repair(&errors, round, &self.admission.limits));
        self.repairs.push(Repair { errors, after_turn: self.turns });
    }

    /// Gives the model more turns, for a request of ours.
    pub(crate) fn open_round(&mut self, request: String) {
        self.push(Message::user(request));
        self.phase = Phase::Talking;
        self.turn = Turn::default();
        self.idle_turns = 0;
        self.shipping = false;
    }

    fn take_shipment(&mut self, shipment: &Shipment) {
        let phase = match shipment {
            Shipment::Landed(landing) => Phase::Landed(landing.clone()),
            Shipment::Refused(errors) => Phase::Red(errors.clone()),
            Shipment::Held(card) => {
                self.stop = Some(Stop::Card);
                Phase::Held(card.clone())
            }
            Shipment::Replayed { onto, files } => {
                self.base = onto.clone();
                self.draft.files = files.clone();
                self.replays += 1;
                Phase::Verifying
            }
        };
        self.enter(phase);
    }

    fn break_off(&mut self, stop: Stop, phase: Phase) {
        self.abandon_call();
        let unfinished = std::mem::take(&mut self.call.text);
        self.say(&unfinished);
        self.stop = Some(stop);
        self.enter(phase);
    }

    fn say(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.answer.push(text.to_owned());
        }
    }
}
