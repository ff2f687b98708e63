//! The part of a thread that a model sees.

use shopwright_protocol::Message;

pub const MAX_MESSAGES: usize = 20;
pub const MAX_CHARACTERS: usize = 12_000;

/// The latest exchanges as messages, oldest first, from `(request, answer)` pairs, newest first.
///
/// They are verbatim, except that the oldest may lose its beginning. Earlier runs come back as plain
/// text: their tool calls and signed reasoning were bound to another prompt.
pub fn window<'a>(exchanges: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<Message> {
    let mut room = MAX_CHARACTERS;
    let mut fit = |text: &'a str| {
        let start = text.char_indices().rev().take(room).last().map_or(text.len(), |(index, _)| index);
        room -= text[start..].chars().count();
        &text[start..]
    };
    let mut messages = Vec::new();
    for (request, answer) in exchanges.into_iter().take(MAX_MESSAGES / 2) {
        let (answer, request) = (fit(answer), fit(request));
        if answer.is_empty() && request.is_empty() {
            continue;
        }
        // Providers refuse an empty message, and some want the roles to alternate from the user's.
        let or_ellipsis = |text: &'a str| if text.trim().is_empty() { "…" } else { text };
        messages.extend([Message::assistant(or_ellipsis(answer)), Message::user(or_ellipsis(request))]);
    }
    messages.reverse();
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_twenty_messages_are_kept() {
        let numbers: Vec<String> = (0..30).rev().map(|n| n.to_string()).collect();
        let messages = window(numbers.iter().map(|n| (n.as_str(), "ok")));
        assert_eq!(messages.len(), 20);
        assert_eq!(messages[0], Message::user("20"));
        assert_eq!(messages[18..], [Message::user("29"), Message::assistant("ok")]);
    }

    #[test]
    fn a_long_history_is_cut_between_characters() {
        let long = format!("a{}", "é".repeat(13_000));
        let messages = window([(long.as_str(), "ok"), ("older", "dropped")]);
        assert_eq!(messages, [Message::user("é".repeat(11_998)), Message::assistant("ok")]);
    }
}
