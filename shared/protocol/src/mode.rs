//! How a message is handled: with which tools, and by how capable a model.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Ask,
    Plan,
    Build,
    Agent,
}

impl Mode {
    pub fn writes(self) -> bool {
        matches!(self, Self::Build | Self::Agent)
    }
}

/// How far a request reaches, which picks the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Simple,
    Medium,
    Complex,
}
