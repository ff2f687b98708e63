//! What a client is told as a run goes on. In JSON, these are the AI SDK's UI message chunks.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Card, Check, Receipt};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Event {
    /// The answer's id is its run's.
    Start {
        message_id: String,
    },
    StartStep,
    /// The turn is being tried again: forget what it has shown.
    ResetStep,
    FinishStep,
    TextStart {
        id: String,
    },
    TextDelta {
        id: String,
        delta: String,
    },
    TextEnd {
        id: String,
    },
    /// The model has begun to write a call, which can take minutes.
    ToolInputStart {
        tool_call_id: String,
        tool_name: String,
    },
    ToolInputAvailable {
        tool_call_id: String,
        tool_name: String,
        input: Value,
    },
    /// The output is `{summary, detail}`.
    ToolOutputAvailable {
        tool_call_id: String,
        output: Value,
    },
    ToolOutputError {
        tool_call_id: String,
        error_text: String,
    },
    /// Replaces the earlier part with the same id.
    #[serde(rename = "data-check")]
    Check {
        id: String,
        data: Check,
    },
    #[serde(rename = "data-notice")]
    Notice {
        data: Notice,
    },
    #[serde(rename = "data-card")]
    Card {
        id: String,
        data: Card,
    },
    #[serde(rename = "data-receipt")]
    Receipt {
        data: Box<Receipt>,
    },
    /// The stream must end although its run goes on: join it again.
    #[serde(rename = "data-continue")]
    Continue {
        data: Continue,
    },
    Finish {
        finish_reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Continue {
    pub run: String,
}

impl Event {
    pub fn check(check: &Check) -> Self {
        Self::Check { id: check.name.to_string(), data: check.clone() }
    }

    pub fn notice(text: &str) -> Self {
        Self::Notice { data: Notice { text: text.to_owned() } }
    }
}
