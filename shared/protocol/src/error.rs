//! The one error type: a stable code, what went wrong, and what to do next.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is, which decides its HTTP status and whether trying again can help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    Invalid,
    Unauthorized,
    Forbidden,
    NotFound,
    Conflict,
    TooLarge,
    RateLimited,
    /// Something that we depend on failed, and may work on another try.
    Unavailable,
    #[default]
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Error {
    #[serde(default)]
    pub kind: ErrorKind,
    pub code: String,
    pub message: String,
    /// The next step, for whoever reads the message.
    pub hint: String,
    /// Seconds to wait before trying again, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<u32>,
}

impl Error {
    pub fn new(kind: ErrorKind, code: &str, message: impl Display) -> Self {
        Self { kind, code: code.into(), message: message.to_string(), hint: String::new(), retry_after: None }
    }

    pub fn invalid(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, code, message)
    }

    pub fn unauthorized(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::Unauthorized, code, message)
    }

    pub fn forbidden(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::Forbidden, code, message)
    }

    pub fn not_found(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, code, message)
    }

    pub fn conflict(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::Conflict, code, message)
    }

    pub fn too_large(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, code, message)
    }

    pub fn rate_limited(code: &str, message: impl Display, retry_after: u32) -> Self {
        Self { retry_after: Some(retry_after), ..Self::new(ErrorKind::RateLimited, code, message) }
    }

    pub fn unavailable(code: &str, message: impl Display) -> Self {
        Self::new(ErrorKind::Unavailable, code, message)
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(ErrorKind::Internal, "internal", message)
            .hint("Try again. If it keeps happening, run `shopwright doctor` and read the server's log.")
    }

    #[must_use]
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: hint.to_string(), ..self }
    }

    pub fn is_transient(&self) -> bool {
        matches!(self.kind, ErrorKind::Unavailable | ErrorKind::RateLimited)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hint.as_str() {
            "" => f.write_str(&self.message),
            hint if self.message.contains('\n') => write!(f, "{}\n{hint}", self.message),
            hint if self.message.ends_with(['.', '?', '!']) => write!(f, "{} {hint}", self.message),
            hint => write!(f, "{}. {hint}", self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Turns a library's error into an internal one that says what we were doing.
pub trait Context<T> {
    fn context(self, doing: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::internal(format_args!("{doing}: {cause}")))
    }
}

impl<T> Context<T> for Option<T> {
    fn context(self, missing: impl Display) -> Result<T> {
        self.ok_or_else(|| Error::internal(missing))
    }
}
