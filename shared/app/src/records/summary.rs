//! What is known of a thread without reading it.

use serde::{Deserialize, Serialize};
use shopwright_engine::{Admission, State, Task};
use shopwright_protocol::{Card, Error, Mode, Question, Receipt, Result, Status, Tier};
use utoipa::ToSchema;

const TITLE_CHARACTERS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ThreadKind)]
pub(crate) enum Kind {
    Code,
    Automations,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = ThreadSummary)]
pub(crate) struct Summary {
    pub(crate) id: String,
    /// Null while the thread holds only commands and refusals.
    pub(crate) kind: Option<Kind>,
    /// The start of the first message.
    pub(crate) title: String,
    /// The user's and the answers.
    pub(crate) messages: u32,
    /// Once true, the thread stays on the vision model.
    pub(crate) has_images: bool,
    /// Unix milliseconds.
    pub(crate) updated_at: u64,
}

impl Summary {
    pub(crate) fn allows(&self, mode: Mode) -> Result<()> {
        let (kind, instead) = match (self.kind, mode) {
            (Some(Kind::Code), Mode::Agent) => ("a Code", Mode::Build),
            (Some(Kind::Automations), Mode::Build) => ("an Automations", Mode::Agent),
            _ => return Ok(()),
        };
        Err(Error::invalid("wrong_mode", format_args!("This is {kind} thread, which has no {mode} mode."))
            .hint(format_args!("Use {instead} mode, or start a new thread.")))
    }

    pub(super) fn add(&mut self, admission: &Admission) -> Result<()> {
        let first_line = admission.task.text().trim().lines().next().unwrap_or_default();
        if self.kind.is_none() || self.title.is_empty() {
            self.title = first_line.chars().take(TITLE_CHARACTERS).collect();
        }
        if let Task::Message { images, .. } = &admission.task {
            self.allows(admission.mode)?;
            self.kind.get_or_insert(if admission.mode == Mode::Agent {
                Kind::Automations
            } else {
                Kind::Code
            });
            self.has_images |= !images.is_empty();
        }
        self.messages += 2;
        self.updated_at = admission.at;
        Ok(())
    }
}

/// How a thread's latest run ended, as far as the next must know.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub(crate) run: String,
    pub(crate) mode: Mode,
    pub(crate) tier: Tier,
    /// It was rejected, failed, or ended on a failed tool.
    pub(crate) stumbled: bool,
    /// The questions that it ended on, which the owner may answer by just writing.
    pub(crate) asked: Vec<String>,
}

impl LastRun {
    pub(super) fn of(state: &State, receipt: &Receipt) -> Self {
        Self {
            run: receipt.run.clone(),
            mode: receipt.mode,
            tier: receipt.tier,
            stumbled: matches!(receipt.status, Status::Rejected | Status::Failed)
                || state.ended_on_a_failed_tool(),
            asked: match &receipt.card {
                Some(Card::Clarification { questions }) => {
                    questions.iter().map(Question::to_string).collect()
                }
                _ => Vec::new(),
            },
        }
    }
}
