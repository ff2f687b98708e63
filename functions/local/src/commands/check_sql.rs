use std::{fs, io, path::PathBuf, process::ExitCode};

use serde_json::json;
use shopwright_checks::sql::{self, Verdict};
use shopwright_protocol::{Error, Result};

use crate::{
    Options,
    output::{WRONG_CALL, exit_code},
};

/// Say whether a migration is allowed, needs the owner's approval, or is refused. Needs no database
#[derive(clap::Args)]
pub(crate) struct CheckSql {
    /// A file of SQL, or - for stdin
    file: PathBuf,
}

impl CheckSql {
    pub(super) fn run(self, options: &Options) -> Result<ExitCode> {
        let read = if self.file.as_os_str() == "-" {
            io::read_to_string(io::stdin())
        } else {
            fs::read_to_string(&self.file)
        };
        let judgement = sql::judge(&read.map_err(|cause| {
            Error::invalid(WRONG_CALL, format_args!("Could not read {}: {cause}", self.file.display()))
                .hint("Name a file of SQL, saved as UTF-8.")
        })?);
        let verdict = judgement.verdict();
        let reasons: Vec<String> = judgement.reasons.iter().map(ToString::to_string).collect();
        let headline = match verdict {
            Verdict::Allow => "Allowed.",
            Verdict::Approve => "Needs the owner's approval:",
            Verdict::Refuse => "SQL refused:",
        };
        let words = reasons.iter().fold(headline.to_owned(), |words, reason| format!("{words}\n  {reason}"));
        options.output().data(&json!({ "verdict": verdict, "reasons": reasons }), words);
        Ok(exit_code(verdict != Verdict::Refuse))
    }
}
