//! Cards: the points at which a run stops and waits for the owner.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Card {
    Clarification { questions: Vec<Question> },
    Plan { title: String, plan: String },
    Automation { name: String, schedule: String, time_zone: String, message: String },
    Approval { title: String, reasons: Vec<String>, sql: Option<String>, rows: Vec<RowsAtStake> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub question: String,
    pub options: Vec<String>,
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options.as_slice() {
            [] => f.write_str(&self.question),
            options => write!(f, "{} ({})", self.question, options.join(" / ")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RowsAtStake {
    pub table: String,
    pub count: u64,
}
