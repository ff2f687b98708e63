//! A run's stream, as a view of its journal: any process can replay it and follow it.

use std::collections::VecDeque;

use serde_json::{Value, json};
use shopwright_protocol::{Event, Reply, Status, ToolCall};

use crate::{Admission, Ending, Entry, Outcome, Shipment, Task};

/// Turns entries into events for one client.
#[derive(Debug, Default)]
pub struct View {
    /// Events that the client has not been given yet.
    unsent: Vec<Event>,
    step: Option<OpenStep>,
    /// The ids of the calls that have no outcome yet.
    calls: VecDeque<String>,
    /// The number of the latest step or paragraph, from which the ids of its parts are made.
    parts: u32,
}

#[derive(Debug)]
struct OpenStep {
    /// Where its content starts in `unsent`, as long as none of it was sent.
    unsent_from: Option<usize>,
    /// The model's text, which arrives up to three times: live, in batches, and in the reply.
    text: Option<Text>,
}

#[derive(Debug, Default)]
struct Text {
    id: String,
    shown: usize,
    journaled: usize,
}

impl View {
    pub fn push(&mut self, entry: &Entry) {
        match entry {
            Entry::Admitted(admission) => self.start(admission),
            Entry::Notice(text) => self.unsent.push(Event::notice(text)),
            Entry::Asked { .. } => self.ask(),
            Entry::Said(batch) => {
                if let Some(text) = self.text() {
                    let offset = text.journaled;
                    text.journaled += batch.len();
                    self.show(offset, batch);
                }
            }
            Entry::Replied(reply) => self.reply(reply),
            Entry::Worked(outcomes) => outcomes.iter().for_each(|outcome| self.outcome(outcome)),
            Entry::Stopped(_) => self.close_step(),
            Entry::Checked(check) => self.unsent.push(Event::check(check)),
            Entry::Judged(checks) => self.unsent.extend(checks.iter().map(Event::check)),
            Entry::RepairOpened => self.unsent.push(Event::notice("A check failed. Repairing.")),
            Entry::Shipped(Shipment::Replayed { .. }) => {
                self.unsent.push(Event::notice("The repository changed meanwhile. Checking on top of that."));
            }
            Entry::Followed(followed) => self.unsent.extend(followed.notice().as_deref().map(Event::notice)),
            Entry::Finished(ending) => self.finish(ending),
            Entry::Resumed
            | Entry::Briefed(_)
            | Entry::Broke(_)
            | Entry::ShippingBegan
            | Entry::Shipped(_)
            | Entry::Cancelled
            | Entry::Failed(_) => {}
        }
    }

    /// Shows the response in flight ahead of the journal: all its text, and the tools it has begun to call.
    pub fn live(&mut self, text: &str, tools: &[String]) {
        self.show(0, text);
        if self.text().is_some() {
            for (index, name) in tools.iter().enumerate().skip(self.calls.len()) {
                let tool_call_id = self.call_id(index);
                self.unsent.push(Event::ToolInputStart { tool_call_id, tool_name: name.clone() });
            }
        }
    }

    /// The events since the last call.
    pub fn take(&mut self) -> Vec<Event> {
        if let Some(step) = &mut self.step {
            step.unsent_from = None;
        }
        std::mem::take(&mut self.unsent)
    }

    fn start(&mut self, admission: &Admission) {
        self.unsent.push(Event::Start { message_id: admission.run.clone() });
        if let Task::Tool(call) = &admission.task {
            self.call(0, call);
        }
    }

    fn ask(&mut self) {
        self.calls.clear();
        match self.step.take() {
            // The step never got its reply, so this is another try. What was not sent need not be taken back.
            Some(OpenStep { text: Some(_), unsent_from: Some(start) }) => self.unsent.truncate(start),
            Some(OpenStep { text: Some(_), unsent_from: None }) => self.unsent.push(Event::ResetStep),
            Some(OpenStep { text: None, .. }) => self.unsent.extend([Event::FinishStep, Event::StartStep]),
            None => self.unsent.push(Event::StartStep),
        }
        let text = Text { id: self.part_id(), ..Text::default() };
        self.step = Some(OpenStep { unsent_from: Some(self.unsent.len()), text: Some(text) });
    }

    fn part_id(&mut self) -> String {
        self.parts += 1;
        self.parts.to_string()
    }

    fn text(&mut self) -> Option<&mut Text> {
        self.step.as_mut()?.text.as_mut()
    }

    /// Shows whatever is new in `piece`, which starts at byte `offset` of the step's text.
    fn show(&mut self, offset: usize, piece: &str) {
        let Some(text) = self.text() else { return };
        let new = text.shown.checked_sub(offset).and_then(|start| piece.get(start..)).unwrap_or_default();
        if new.is_empty() {
            return;
        }
        let (id, is_first) = (text.id.clone(), text.shown == 0);
        text.shown += new.len();
        if is_first {
            self.unsent.push(Event::TextStart { id: id.clone() });
        }
        self.unsent.push(Event::TextDelta { id, delta: new.to_owned() });
    }

    fn end_text(&mut self) {
        if let Some(text) = self.step.as_mut().and_then(|step| step.text.take()).filter(|text| text.shown > 0)
        {
            self.unsent.push(Event::TextEnd { id: text.id });
        }
    }

    fn reply(&mut self, reply: &Reply) {
        self.show(0, &reply.text());
        self.end_text();
        reply.calls().enumerate().for_each(|(index, call)| self.call(index, call));
    }

    /// Not the provider's id: some number their calls afresh in each turn, and a client would merge those.
    fn call_id(&mut self, index: usize) -> String {
        let id = format!("call-{}-{index}", self.parts);
        if index == self.calls.len() {
            self.calls.push_back(id.clone());
        }
        id
    }

    fn call(&mut self, index: usize, call: &ToolCall) {
        let tool_call_id = self.call_id(index);
        let input = serde_json::from_str(&call.arguments).unwrap_or(Value::Null);
        self.unsent.push(Event::ToolInputAvailable { tool_call_id, tool_name: call.name.clone(), input });
    }

    fn outcome(&mut self, outcome: &Outcome) {
        let Some(tool_call_id) = self.calls.pop_front() else { return };
        self.unsent.push(match &outcome.error {
            Some(error) => Event::ToolOutputError { tool_call_id, error_text: error.message.clone() },
            None => {
                let output = json!({"summary": outcome.summary, "detail": outcome.detail});
                Event::ToolOutputAvailable { tool_call_id, output }
            }
        });
        self.paragraph(outcome.answer.as_deref().unwrap_or_default());
    }

    fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            let id = self.part_id();
            let delta = Event::TextDelta { id: id.clone(), delta: text.to_owned() };
            self.unsent.extend([Event::TextStart { id: id.clone() }, delta, Event::TextEnd { id }]);
        }
    }

    fn close_step(&mut self) {
        self.end_text();
        let not_run = |tool_call_id| Event::ToolOutputError { tool_call_id, error_text: "Not run.".into() };
        self.unsent.extend(self.calls.drain(..).map(not_run));
        if self.step.take().is_some() {
            self.unsent.push(Event::FinishStep);
        }
    }

    fn finish(&mut self, Ending { receipt, closing }: &Ending) {
        self.close_step();
        self.paragraph(closing);
        if let Some(card) = &receipt.card {
            self.unsent.push(Event::Card { id: receipt.run.clone(), data: card.clone() });
        }
        let finish_reason = if receipt.status == Status::Failed { "error" } else { "stop" }.into();
        self.unsent
            .extend([Event::Receipt { data: Box::new(receipt.clone()) }, Event::Finish { finish_reason }]);
    }
}
