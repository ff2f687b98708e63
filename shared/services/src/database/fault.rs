//! PostgreSQL's errors, with every value that may have come from a row taken out. A model will read them.

use serde::Deserialize;
use shopwright_protocol::Error;

/// Raised by a store action, with words that were written for the model.
const OWN_WORDS: &str = "SW001";

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SqlError {
    pub code: String,
    message: String,
    /// The statements and functions that it happened in, innermost first.
    #[serde(default)]
    context: String,
}

impl SqlError {
    pub(super) fn new(code: &str, message: &str) -> Self {
        Self { code: code.into(), message: message.into(), context: String::new() }
    }

    /// A lost connection, a busy table or a restart: nothing that other SQL would mend.
    pub(super) fn is_transient(&self) -> bool {
        ["08", "40", "53", "55P03", "57P"].iter().any(|class| self.code.starts_with(class))
    }

    pub(super) fn own_words(&self) -> Option<&str> {
        (self.code == OWN_WORDS).then_some(&self.message)
    }

    /// `known` is text that the reader has or may have: the SQL that ran, and the schema.
    pub(super) fn without_values(&self, known: &str) -> String {
        let place = self.context.lines().next().unwrap_or_default();
        let was_raised =
            self.code.starts_with("P0") || place.ends_with("at RAISE") || place.ends_with("at ASSERT");
        let message = if was_raised {
            let is_written_out = known.contains(&self.message);
            if is_written_out { self.message.clone() } else { "a function raised an error of its own".into() }
        } else {
            hide_unknown(&self.message, &known.to_lowercase(), &self.code)
        };
        format!("{message} ({}){}", self.code, advice(&self.code))
    }
}

impl From<SqlError> for Error {
    fn from(error: SqlError) -> Self {
        if error.is_transient() {
            let fault = format!("The database is busy or restarting ({}).", error.code);
            return Self::unavailable("database_busy", fault)
                .hint("Nothing was changed. Try again in a moment.");
        }
        Self::invalid("sql_failed", format_args!("The database answered: {}", error.without_values("")))
            .hint("Nothing was changed. Compare the query with the schema.")
    }
}

/// PostgreSQL quotes names and values alike. From the first quoted word that is not known, the rest is dropped,
/// because a value may hold quotes of its own.
fn hide_unknown(message: &str, known: &str, code: &str) -> String {
    // A broken constraint is told in names alone: its values are in a detail that we never ask for.
    if code.starts_with("23") {
        return message.into();
    }
    let is_about_data = code.starts_with("22");
    let mut shown = String::new();
    for (index, part) in message.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted && known.contains(&part.to_lowercase()) {
            shown += &format!("\"{part}\"");
        } else if is_quoted {
            let tail = if message.ends_with("\" does not exist") { " does not exist" } else { "" };
            return format!("{shown}\"…\"{tail}");
        } else if let Some(value) = part.find(|c: char| is_about_data && c.is_ascii_digit()) {
            return format!("{shown}{}…", &part[..value]);
        } else {
            shown += part;
        }
    }
    shown
}

fn advice(code: &str) -> &'static str {
    match code {
        "42P17" | "54001" => {
            ". A policy may not read its own table: do that in a `security definer` function"
        }
        "55P04" => ". An enum's new value can be used only after it has shipped: use it in the next message",
        "57014" => ". It must finish within seconds: change fewer rows at a time",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_and_values_go() {
        let known = "alter table orders alter EMAIL type int; raise 'No stock'";
        for (code, message, shown) in [
            ("42703", r#"column "email" of relation "orders" does not exist"#, None),
            ("23502", r#"null value in column "a" of relation "b" violates not-null constraint"#, None),
            ("P0001", "No stock", None),
            ("P0001", "Ada owes 5", Some("a function raised an error of its own")),
            (
                "22P02",
                r#"invalid input syntax for type integer: "Ada "A" Byron""#,
                Some(r#"invalid input syntax for type integer: "…""#),
            ),
            ("42P01", r#"relation "ada@example.com" does not exist"#, Some(r#"relation "…" does not exist"#)),
            ("22008", "date field value out of range: 1815-13-10", Some("date field value out of range: …")),
        ] {
            let expected = format!("{} ({code})", shown.unwrap_or(message));
            assert_eq!(SqlError::new(code, message).without_values(known), expected);
        }
    }
}
