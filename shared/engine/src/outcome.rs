//! What one tool call did. Tools change nothing themselves: they return this, and the journal keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shopwright_protocol::{Card, ChangeSet, Error, FollowUp};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// What the model reads.
    pub text: String,
    /// One line for the owner.
    pub summary: String,
    /// Structured data for a program that called the tool directly, or for the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "ChangeSet::is_empty")]
    pub staged: ChangeSet,
    /// Paths that are again as the base has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unstaged: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub seen: SeenFiles,
    /// Ends the run, which then waits for the owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<Card>,
    /// Goes to the owner as it is. A turn with only such outcomes needs no further model call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// Work for after the run's commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<FollowUp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoing: Option<Undoing>,
}

/// The commits that staged changes take back. The new commit names them, so the next undo goes further.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undoing {
    pub subject: String,
    pub commits: Vec<String>,
}

impl Outcome {
    /// The code of the error for a write that the gate's rules refused.
    pub const BROKE_THE_RULES: &str = "rules";

    /// The same words for the model and for the owner.
    pub fn saying(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { summary: text.lines().next().unwrap_or_default().to_owned(), text, ..Self::default() }
    }

    #[must_use]
    pub fn staging(self, staged: impl Into<ChangeSet>) -> Self {
        Self { staged: staged.into(), ..self }
    }

    pub fn apply_to(&self, draft: &mut ChangeSet, seen: &mut SeenFiles) {
        draft.extend(self.staged.clone());
        draft.files.retain(|path, _| !self.unstaged.contains(path));
        seen.extend(self.seen.clone());
    }

    pub fn changes_the_draft(&self) -> bool {
        !self.staged.is_empty() || !self.unstaged.is_empty()
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self {
            text: error.to_string(),
            summary: error.message.clone(),
            error: Some(error),
            ..Self::default()
        }
    }
}

pub type SeenFiles = BTreeMap<String, Seen>;

/// How much the model knows of one version of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub sha: String,
    /// How many lines it has read in this run, from the first and with no gap.
    pub lines: usize,
}

impl Seen {
    pub fn whole(sha: String) -> Self {
        Self { sha, lines: u32::MAX as usize }
    }
}
