//! JSON as configuration files are written, with comments and trailing commas.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::pattern;

// Each matches strings too, so that what is inside one is passed over.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|//.*|/\*(?s:.)*?\*/"#));
static TRAILING_COMMA: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|,\s*[}\]]"#));

/// An error's line is that of the original text.
pub(super) fn parse(text: &str) -> serde_json::Result<Value> {
    let text = COMMENT.replace_all(text.trim_start_matches('\u{feff}'), |found: &Captures| match &found[0] {
        string if string.starts_with('"') => string.to_owned(),
        comment => comment.matches('\n').collect(),
    });
    let text =
        TRAILING_COMMA.replace_all(&text, |found: &Captures| found[0].trim_start_matches(',').to_owned());
    serde_json::from_str(&text)
}
