//! A reply while it streams in.

use serde_json::{Map, Value};
use shopwright_protocol::{Block, Finish, ToolCall, Usage};

use crate::{
    Delta,
    model::OnDelta,
    wire::{BYTES_PER_TOKEN, InputDetails, is_blank},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Reasoning,
    Call,
}

/// One block of the reply.
pub(crate) struct Part {
    pub kind: Kind,
    /// The number by which the provider's later events address it.
    pub index: Option<u32>,
    /// Its text, or a call's arguments.
    pub text: String,
    pub native: Map<String, Value>,
    /// A call's id as the provider gave it, which may be empty or repeated.
    pub given_id: String,
    id: String,
    pub name: String,
}

pub(crate) struct Draft<'a> {
    pub parts: Vec<Part>,
    pub finish: Option<Finish>,
    /// As the provider reported it so far.
    pub reported: Usage,
    pub billed_micros: Option<u64>,
    /// The size of everything that the model has written.
    pub bytes: usize,
    /// The reply's place in the transcript, which keeps the ids that we invent apart.
    position: usize,
    on_delta: OnDelta<'a>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(position: usize, on_delta: OnDelta<'a>) -> Self {
        let reported = Usage::default();
        Self { parts: Vec::new(), finish: None, reported, billed_micros: None, bytes: 0, position, on_delta }
    }

    /// Whether the provider has shown no sign of work that it would charge for.
    pub(crate) fn is_untouched(&self) -> bool {
        self.parts.is_empty() && self.reported == Usage::default()
    }

    pub(crate) fn open(&mut self, kind: Kind, index: Option<u32>) -> usize {
        let [text, given_id, id, name] = Default::default();
        self.parts.push(Part { kind, index, text, native: Map::new(), given_id, id, name });
        self.parts.len() - 1
    }

    pub(crate) fn open_call(&mut self, index: Option<u32>, given_id: &str, name: &str) -> usize {
        let usable = !given_id.is_empty() && self.parts.iter().all(|part| part.id != given_id);
        let at = self.open(Kind::Call, index);
        let part = &mut self.parts[at];
        part.given_id = given_id.into();
        part.id = if usable { given_id.into() } else { format!("call_{}_{at}", self.position) };
        self.name_call(at, name);
        at
    }

    /// Announces the call once its name is known.
    pub(crate) fn name_call(&mut self, at: usize, name: &str) {
        let part = &mut self.parts[at];
        if part.name.is_empty() && !name.is_empty() {
            part.name = name.into();
            self.bytes += name.len();
            (self.on_delta)(Delta::CallStarted { id: &part.id, name });
        }
    }

    /// The newest part of this kind with this index; with no index, the newest of this kind.
    pub(crate) fn find(&self, kind: Kind, index: Option<u32>) -> Option<usize> {
        self.parts.iter().rposition(|part| part.kind == kind && (index.is_none() || part.index == index))
    }

    pub(crate) fn find_or_open(&mut self, kind: Kind, index: Option<u32>) -> usize {
        self.find(kind, index).unwrap_or_else(|| self.open(kind, index))
    }

    pub(crate) fn append(&mut self, at: usize, piece: &str) {
        let part = &mut self.parts[at];
        part.text.push_str(piece);
        self.bytes += piece.len();
        match part.kind {
            _ if piece.is_empty() => {}
            Kind::Text => (self.on_delta)(Delta::Text(piece)),
            Kind::Reasoning => (self.on_delta)(Delta::Reasoning(piece)),
            Kind::Call => {}
        }
    }

    /// Adds text or reasoning to the part that it addresses, which need not have been announced.
    pub(crate) fn write(&mut self, kind: Kind, index: Option<u32>, piece: &str) {
        if !piece.is_empty() {
            let at = self.find_or_open(kind, index);
            self.append(at, piece);
        }
    }

    pub(crate) fn report(&mut self, input: u64, details: Option<InputDetails>, output: u64) {
        let details = details.unwrap_or_default();
        let cached = details.cached_tokens.unwrap_or(0);
        self.reported =
            Usage { input, cached, cache_written: details.cache_write_tokens.unwrap_or(0), output };
    }

    /// What was reported, with estimates for what was not.
    pub(crate) fn usage(&self, estimate_input: impl FnOnce() -> u64) -> Usage {
        let mut usage = self.reported;
        if usage.input == 0 {
            usage.input = estimate_input();
        }
        // Until the finish, a reported output count is only the one from the stream's start.
        if usage.output == 0 || self.finish.is_none() {
            usage.output = usage.output.max((self.bytes as u64).div_ceil(BYTES_PER_TOKEN));
        }
        usage
    }

    pub(crate) fn into_blocks(self, finish: Finish) -> Vec<Block> {
        let count = self.parts.len();
        let blocks = self.parts.into_iter().enumerate().filter_map(|(at, part)| {
            let Part { kind, text, native, id, name, .. } = part;
            let native = (!native.is_empty()).then_some(Value::Object(native));
            match kind {
                Kind::Text => (!text.is_empty()).then_some(Block::Text { text, native }),
                Kind::Reasoning if text.is_empty() && native.is_none() => None,
                Kind::Reasoning => Some(Block::Reasoning { text, native }),
                Kind::Call if finish == Finish::Refusal => None,
                Kind::Call => {
                    let arguments = match is_blank(&text) {
                        // Cut before its first argument, which must not pass for a call that has none.
                        true if finish == Finish::Length && at + 1 == count => "{".into(),
                        true => "{}".into(),
                        false => text,
                    };
                    Some(Block::Call(ToolCall { id, name, arguments, native }))
                }
            }
        });
        blocks.collect()
    }
}
