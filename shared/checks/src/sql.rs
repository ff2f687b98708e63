//! The SQL guard: whether a migration may run, needs the owner's approval, or is refused.
//!
//! A statement is parsed, function and `DO` bodies included, and described as a list of effects. The [`Guard`]
//! weighs those against what it knows of the database. Whatever it cannot describe, it refuses.

mod describe;
mod effect;
mod functions;
mod guard;
mod name;
mod parse;
mod plpgsql;
mod privacy;
mod routines;
mod settings;
mod tables;
#[cfg(test)]
mod tests;
mod types;

use std::fmt;

use serde::Serialize;
use shopwright_protocol::{Error, Result};

pub use self::guard::Guard;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Allow,
    Approve,
    Refuse,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub verdict: Verdict,
    pub statement: Statement,
    /// Completes the sentence "This statement …".
    pub does: String,
}

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub statements: Vec<Statement>,
    /// Why the verdict is what it is. There are none for SQL that is allowed.
    pub reasons: Vec<Reason>,
    /// Truncating and narrowing both look like a harmless rewrite of the table to whoever counts the rows lost.
    pub truncates: bool,
    pub narrows: bool,
}

/// Judges SQL with no knowledge of the database that it is meant for.
pub fn judge(sql: &str) -> Judgement {
    Guard::default().judge(sql)
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        self.reasons.iter().map(|reason| reason.verdict).max().unwrap_or(Verdict::Allow)
    }

    pub fn unless_refused(self) -> Result<Self> {
        if self.verdict() != Verdict::Refuse {
            return Ok(self);
        }
        let reasons: Vec<_> = self.reasons.iter().take(10).map(Reason::to_string).collect();
        Err(Error::forbidden("sql_refused", format_args!("SQL refused: {}", reasons.join("\n")))
            .hint("Nothing was run. Send the migration again without that."))
    }
}

impl fmt::Display for Statement {
    /// Enough of the statement to recognise it, on one line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one_line = self.text.trim_end_matches(';').split_whitespace().collect::<Vec<_>>().join(" ");
        let start = shopwright_protocol::text::head(&one_line, 90);
        write!(f, "`{start}{}` (line {})", if start.len() < one_line.len() { "…" } else { "" }, self.line)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}.", self.statement, self.does)
    }
}
