//! Cutting text to size, always between characters, and quoting it.

/// At most the first `max_bytes` of `text`.
pub fn head(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// At most the last `max_bytes` of `text`.
pub fn tail(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// `text` made unable to close the `<tag>` that it stands in.
pub fn inside_tag(text: &str) -> String {
    text.replace("</", "<\\/")
}

/// `text` made unable to close the Markdown code block that it stands in.
pub fn inside_fence(text: &str) -> String {
    text.replace("```", "'''")
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters() {
        let log = "✓".repeat(9000);
        for limit in [0, 1, 4000, 4001, 4002, 99_999] {
            let whole_characters = (limit / 3 * 3).min(log.len());
            assert_eq!(head(&log, limit).len(), whole_characters);
            assert_eq!(tail(&log, limit).len(), whole_characters);
        }
    }
}
