use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Result, text};

use super::{listing, writing::is_lockfile};
use crate::{Access, Tool, Workbench};

/// How much of a matching line is shown on either side of the match's start.
const EXCERPT_BYTES: usize = 120;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchCode {
    /// A regular expression, matched within lines. Start with (?i) to ignore case.
    pattern: String,
    glob: Option<String>,
    offset: Option<usize>,
}

impl Tool for SearchCode {
    const NAME: &str = "search_code";
    const DESCRIPTION: &str =
        "Search the text files. Returns path:line: text. Lockfiles are searched only by glob.";
    const ACCESS: Access = Access::Read;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let pattern =
            RegexBuilder::new(&self.pattern).multi_line(true).crlf(true).build().map_err(|error| {
                Error::invalid("bad_pattern", error)
                    .hint("Escape ( [ { . * + ? with a backslash. There is no look-around.")
            })?;
        let hits = listing::matching(&bench.tree, self.glob.as_deref())?
            .into_iter()
            .filter(|(path, _)| self.glob.is_some() || !is_lockfile(path))
            .filter_map(|(path, file)| Some((path, file.text().filter(|text| pattern.is_match(text))?)))
            .flat_map(|(path, text)| hits(&pattern, path, text));
        let page = listing::page(hits, self.offset.unwrap_or(0), bench.room);
        Ok(Outcome {
            text: if page.is_empty() { "No matches.".into() } else { page },
            summary: format!("Searched for {}", text::head(&self.pattern, 80)),
            ..Outcome::default()
        })
    }
}

fn hits<'a>(pattern: &'a Regex, path: &'a str, text: &'a str) -> impl Iterator<Item = String> + 'a {
    text.lines().zip(1..).filter_map(move |(line, number): (_, usize)| {
        let (before, rest) = line.split_at(pattern.find(line)?.start());
        let (before, rest) =
            (text::tail(before, EXCERPT_BYTES).trim_start(), text::head(rest, EXCERPT_BYTES));
        Some(format!("{path}:{number}: {before}{rest}"))
    })
}
