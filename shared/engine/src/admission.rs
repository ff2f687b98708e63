//! What is fixed about a run from the moment that it is admitted.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Image, Mode, Price, Tier, ToolCall};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Admission {
    pub run: String,
    pub user: String,
    pub project: String,
    /// A tool that is called directly belongs to no thread.
    pub thread: Option<String>,
    pub mode: Mode,
    pub tier: Tier,
    pub task: Task,
    pub limits: Limits,
    /// An earlier run whose draft this one starts from, such as one that ended on a card.
    pub continues: Option<String>,
    /// The owner lets the host build commits as they arrive.
    #[serde(default)]
    pub commits_publish: bool,
    /// Unix milliseconds.
    pub at: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Message {
        text: String,
        images: Vec<Image>,
        model: ModelTerms,
        /// Something that admission has to say, which closes the answer.
        remark: Option<String>,
    },
    /// A message that no model sees: admission refused it or answered it itself, or it only approves a draft.
    Unasked { text: String, remark: Option<String> },
    /// One call, with no model, through the same guards, gate and commit.
    Tool(ToolCall),
}

impl Task {
    /// The message, or the tool's name.
    pub fn text(&self) -> &str {
        match self {
            Self::Message { text, .. } | Self::Unasked { text, .. } => text,
            Self::Tool(call) => &call.name,
        }
    }

    pub fn remark(&self) -> Option<&str> {
        match self {
            Self::Message { remark, .. } | Self::Unasked { remark, .. } => remark.as_deref(),
            Self::Tool(_) => None,
        }
    }
}

impl Admission {
    pub fn model(&self) -> Option<&ModelTerms> {
        match &self.task {
            Task::Message { model, .. } => Some(model),
            Task::Unasked { .. } | Task::Tool(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelTerms {
    pub id: String,
    pub price: Price,
    pub max_output: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Turns in `build` and `agent`, repairs aside.
    pub turns: u32,
    /// Turns in `ask` and `plan`.
    pub reading_turns: u32,
    /// The turns end at 90% of this.
    pub tokens: u64,
    pub ceiling_micros: u64,
    pub turns_end_after_ms: u64,
    pub repair_rounds: u32,
    pub repair_turns: u32,
    /// Passes of a maintenance scan.
    pub scan_iterations: u32,
    /// The model's turns in each of them.
    pub scan_turns: u32,
    /// How often the work is carried over to a head that moved, before it goes to a side branch.
    pub replays: u32,
    /// Tries of one model call.
    pub attempts: u32,
    /// The wait before the second try. It doubles with each further one.
    pub first_retry_ms: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            turns: 20,
            reading_turns: 8,
            tokens: 200_000,
            ceiling_micros: 3_000_000,
            turns_end_after_ms: 30 * 60 * 1000,
            repair_rounds: 2,
            repair_turns: 4,
            scan_iterations: 8,
            scan_turns: 4,
            replays: 3,
            attempts: 5,
            first_retry_ms: 500,
        }
    }
}
