//! The custom properties in a stylesheet's `@theme` block.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::splice;

/// Comments are matched too, so that nothing inside one is taken for a declaration.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)/\*.*?\*/|(?<open>@theme[^{;]*\{)|(?<name>--[a-z0-9-]+)\s*:\s*(?<value>[^;}]*[^;}\s])|(?<close>\})")
        .expect("a valid pattern")
});

enum Place {
    Value(Range<usize>),
    EndOfBlock(usize),
}

fn find(css: &str, property: &str) -> Option<Place> {
    let (mut is_inside, mut found) = (false, None);
    for piece in PIECE.captures_iter(css) {
        is_inside |= piece.name("open").is_some();
        if !is_inside {
            continue;
        }
        if let Some(close) = piece.name("close") {
            is_inside = false;
            found.get_or_insert(Place::EndOfBlock(close.start()));
        } else if piece.name("name").is_some_and(|name| name.as_str() == property) {
            // The last one wins, as in the browser.
            found = Some(Place::Value(piece.name("value")?.range()));
        }
    }
    found
}

pub(crate) fn get<'a>(css: &'a str, property: &str) -> Option<&'a str> {
    match find(css, property)? {
        Place::Value(range) => Some(&css[range]),
        Place::EndOfBlock(_) => None,
    }
}

/// `None` if there is no `@theme` block.
pub(crate) fn set(css: &str, property: &str, value: &str) -> Option<String> {
    Some(match find(css, property)? {
        Place::Value(range) => splice(css, range, value),
        Place::EndOfBlock(end) => splice(css, end..end, &format!("  {property}: {value};\n")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_live_value_in_the_theme_block_changes() {
        let css = "a { --x: 0; }\r\n@theme static {\r\n  /* --x: 1; } */\r\n  --x : 2 ;\r\n}\r\nb { --x: 3 }";
        assert_eq!(get(css, "--x"), Some("2"));
        assert_eq!(set(css, "--x", "9"), Some(css.replace(": 2", ": 9")));
        assert_eq!(set(css, "--y", "9"), Some(css.replace("2 ;\r\n", "2 ;\r\n  --y: 9;\r\n")));
        assert_eq!(set("a { --x: 0 }", "--x", "9"), None);
    }
}
