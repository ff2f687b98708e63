//! Data goes to stdout and everything else to stderr.

use std::{fmt::Display, io::Write, process::ExitCode};

use console::style;
use serde::Serialize;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Receipt, Status};

/// The code of an error in how the command was called, which exits with 2 like clap's own.
pub(crate) const WRONG_CALL: &str = "wrong_call";

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// Prints the document with `--json`, and the words without.
    pub(crate) fn data(self, document: &impl Serialize, words: impl Display) {
        match serde_json::to_string_pretty(document) {
            Ok(json) if self.json => print(format_args!("{json}\n")),
            _ => match words.to_string().as_str() {
                "" => {}
                words => print(format_args!("{}\n", printable(words))),
            },
        }
    }

    pub(crate) fn error(self, error: &Error) -> ExitCode {
        self.data(&json!({"error": error}), "");
        eprintln!("{} {}", style("error:").for_stderr().red().bold(), printable(&error.message));
        if !error.hint.is_empty() {
            eprintln!("{} {}", style("next:").for_stderr().bold(), printable(&error.hint));
        }
        ExitCode::from(if error.code == WRONG_CALL { 2 } else { 1 })
    }
}

/// A reader that has gone, such as `head`, is no reason to stop a run.
pub(crate) fn print(text: impl Display) {
    let mut stdout = std::io::stdout().lock();
    _ = write!(stdout, "{text}").and_then(|()| stdout.flush());
}

/// Text from a model or a repository must not be able to drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

/// A string in one of the server's answers.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

pub(crate) fn exit_code_of(receipt: &Receipt) -> ExitCode {
    let ended_well = matches!(receipt.status, Status::Answered | Status::Committed | Status::NeedsInput);
    // A commit stands even if its deploy failed.
    exit_code(ended_well && receipt.error.is_none())
}
