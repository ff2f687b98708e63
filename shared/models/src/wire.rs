//! What the three protocols share, and the one place where a transcript is made valid for them.

use std::{borrow::Cow, ops::Deref};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, value::RawValue};
use shopwright_protocol::{Block, Image, Message, Resent, ToolCall, ToolResult};

use crate::{Model, Request, draft::Draft, failure::Fault};

pub(crate) const BYTES_PER_TOKEN: u64 = 4;

/// Applies the data of one event to the draft.
pub(crate) type Decode = fn(&str, &mut Draft<'_>) -> Result<Flow, Fault>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    More,
    End,
}

/// Everything that a request's body is made from.
pub(crate) struct Call<'a> {
    pub model: &'a Model,
    pub request: Request<'a>,
    /// The shape of the answer, for a call that wants JSON.
    pub schema: Option<&'a Value>,
}

impl<'a> Call<'a> {
    pub(crate) fn max_output(&self) -> u32 {
        self.request.max_output.clamp(1, self.model.max_output)
    }

    pub(crate) fn effort(&self) -> Option<&'static str> {
        (self.schema.is_some() && self.model.takes_effort).then_some("low")
    }

    /// The transcript without turns in which the model neither spoke nor called, which providers refuse.
    pub(crate) fn messages(&self) -> impl Iterator<Item = &'a Message> + use<'a> {
        let says_something = |block: &Block| match block {
            Block::Text { text, .. } => !is_blank(text),
            Block::Reasoning { .. } => false,
            Block::Call(_) => true,
        };
        self.request.messages.iter().filter(move |message| match message {
            Message::Assistant(blocks) => blocks.iter().any(says_something),
            _ => true,
        })
    }
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// The text as JSON, if it is one whole object.
pub(crate) fn as_object(text: &str) -> Option<&RawValue> {
    serde_json::from_str(text).ok().filter(|json: &&RawValue| json.get().starts_with('{'))
}

/// A call's arguments as they go back. Providers refuse broken ones, and the result says what was wrong.
pub(crate) fn replayed_arguments(call: &ToolCall) -> &RawValue {
    as_object(&call.arguments).or_else(|| as_object("{}")).unwrap_or(RawValue::NULL)
}

/// A result for the protocols that have no flag for an error.
pub(crate) fn flagged_text(result: &ToolResult) -> Cow<'_, Resent<String>> {
    if result.is_error {
        Cow::Owned(format!("Error: {}", *result.text).into())
    } else {
        Cow::Borrowed(&result.text)
    }
}

pub(crate) struct DataUrl<'a>(pub &'a Image);

impl Serialize for DataUrl<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("data:{};base64,{}", self.0.media_type, self.0.base64))
    }
}

/// A string of an event: borrowed unless it holds escapes, and empty when it is null or missing.
#[derive(Default)]
pub(crate) struct Text<'a>(Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde borrows a `Cow` only when it is a field of its own, not inside an `Option`.
        #[derive(Deserialize)]
        struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

        Ok(Self(Option::<Borrowed<'a>>::deserialize(deserializer)?.map(|text| text.0).unwrap_or_default()))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The cached part of the input, as both of OpenAI's protocols report it.
#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct InputDetails {
    pub cached_tokens: Option<u64>,
    pub cache_write_tokens: Option<u64>,
}

/// An object that has only a type.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Tagged {
    r#type: &'static str,
}

pub(crate) const EPHEMERAL: Tagged = Tagged { r#type: "ephemeral" };

/// Adds a streamed piece to a string that the provider wants back whole.
pub(crate) fn extend_field(fields: &mut Map<String, Value>, name: &str, piece: &str) {
    match fields.get_mut(name) {
        Some(Value::String(so_far)) => so_far.push_str(piece),
        _ => drop(fields.insert(name.into(), piece.into())),
    }
}
