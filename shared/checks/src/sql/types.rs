//! Whether a change of a column's type can lose anything.

use squawk_syntax::SyntaxNode;

/// A type as `format_type` would spell it, but for the spaces.
pub(super) fn spelling(kind: &SyntaxNode) -> String {
    let tokens = kind.descendants_with_tokens().filter_map(|part| part.into_token());
    let text: String =
        tokens.filter(|token| !token.kind().is_trivia()).map(|token| token.text().to_lowercase()).collect();
    text.replace('"', "").replace("pg_catalog.", "")
}

#[derive(Clone, Copy, PartialEq)]
enum Capacity {
    /// Digits before and after the point. A limit of `u32::MAX` is none.
    Number {
        whole: u32,
        fraction: u32,
    },
    Text {
        length: u32,
    },
    Other,
}

fn capacity(kind: &str) -> Capacity {
    let (base, limits) = kind.split_once('(').unwrap_or((kind, ""));
    let limits: Option<Vec<u32>> =
        limits.trim_end_matches(')').split_terminator(',').map(|limit| limit.parse().ok()).collect();
    let integer = |whole| Capacity::Number { whole, fraction: 0 };
    match (base, limits.as_deref()) {
        ("smallint" | "int2" | "smallserial", Some([])) => integer(5),
        ("integer" | "int" | "int4" | "serial", Some([])) => integer(10),
        ("bigint" | "int8" | "bigserial", Some([])) => integer(19),
        ("numeric" | "decimal", Some([])) => Capacity::Number { whole: u32::MAX, fraction: u32::MAX },
        ("numeric" | "decimal", Some(&[digits])) => integer(digits),
        ("numeric" | "decimal", Some(&[digits, fraction])) => {
            Capacity::Number { whole: digits.saturating_sub(fraction), fraction }
        }
        ("text" | "citext" | "varchar" | "charactervarying", Some([])) => Capacity::Text { length: u32::MAX },
        ("varchar" | "charactervarying", Some(&[length])) => Capacity::Text { length },
        _ => Capacity::Other,
    }
}

/// Where the old type is unknown, the widest type of each family counts as widening.
pub(super) fn widens(from: Option<&str>, to: &str) -> bool {
    let from = from.map(|kind| kind.replace(' ', ""));
    match (from.as_deref().map(capacity), capacity(to)) {
        (_, Capacity::Text { length: u32::MAX }) | (None, Capacity::Number { whole: u32::MAX, .. }) => true,
        (None, _) => matches!(to, "bigint" | "int8"),
        (Some(Capacity::Text { length: old }), Capacity::Text { length }) => length >= old,
        (
            Some(Capacity::Number { whole: old_whole, fraction: old_fraction }),
            Capacity::Number { whole, fraction },
        ) => whole >= old_whole && fraction >= old_fraction,
        _ => from.as_deref() == Some(to),
    }
}
