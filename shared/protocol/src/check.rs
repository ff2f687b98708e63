//! The gate's checks and their results.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    Rules,
    Build,
    Types,
    Render,
}

impl CheckName {
    pub const ALL: [Self; 4] = [Self::Rules, Self::Build, Self::Types, Self::Render];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    /// Only ever seen in a stream, never in a receipt.
    Running,
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub name: CheckName,
    pub status: CheckStatus,
    pub ms: u64,
    pub errors: Vec<String>,
    /// Why it was skipped, or what it left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Check {
    pub fn running(name: CheckName) -> Self {
        Self { name, status: CheckStatus::Running, ms: 0, errors: Vec::new(), note: None }
    }

    /// Passed if there are no errors, and failed otherwise.
    pub fn finished(name: CheckName, took: Duration, errors: Vec<String>) -> Self {
        let status = if errors.is_empty() { CheckStatus::Passed } else { CheckStatus::Failed };
        Self { name, status, ms: took.as_millis() as u64, errors, note: None }
    }

    pub fn skipped(name: CheckName, why: impl fmt::Display) -> Self {
        Self { status: CheckStatus::Skipped, note: Some(why.to_string()), ..Self::running(name) }
    }

    /// Every error of these checks, each under the name of its check.
    pub fn errors_of(checks: &[Self]) -> Vec<String> {
        checks
            .iter()
            .flat_map(|check| check.errors.iter().map(|error| format!("[{}] {error}", check.name)))
            .collect()
    }

    pub fn failed(&self) -> bool {
        self.status == CheckStatus::Failed
    }
}
