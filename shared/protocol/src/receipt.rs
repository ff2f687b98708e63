//! What a run did, written by the server and never by the model.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Card, Check, CustomDomain, Deployment, Error, Mode, ScanReport, Tier, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    /// Nothing changed.
    Answered,
    /// The change set shipped.
    Committed,
    /// The gate stayed red.
    Rejected,
    /// A card waits for the owner.
    NeedsInput,
    /// Admission turned the message away.
    Refused,
    Cancelled,
    Failed,
}

/// Why the model's turns ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Natural,
    Card,
    TurnCap,
    TokenBudget,
    NoProgress,
    CostCeiling,
    TimeLimit,
    Cancelled,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ChangedFile {
    pub path: String,
    pub change: ChangeKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub run: String,
    pub status: Status,
    pub stop: Option<Stop>,
    pub mode: Mode,
    pub tier: Tier,
    pub turns: u32,
    pub repairs: u32,
    /// The whole answer: the model's words, and the server's where something needs saying.
    pub text: String,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// Every path in the commit.
    pub files: Vec<ChangedFile>,
    /// The migrations that were applied, by file name.
    pub migrations: Vec<String>,
    /// The store actions that were applied, a line each.
    pub actions: Vec<String>,
    pub checks: Vec<Check>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<Card>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scan: Option<ScanReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<CustomDomain>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deploy: Option<Deployment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    /// The structured result of a tool that was called directly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<serde_json::Value>,
    pub usage: Usage,
    pub cost_micros: u64,
    pub charged_micros: u64,
}
