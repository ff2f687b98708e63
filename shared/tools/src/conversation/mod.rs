//! The tools with which a model talks to the owner, and remembers what they said.

mod ask_clarification;
mod propose_plan;
mod save_preference;

use shopwright_protocol::{Error, Result};

use crate::Definition;

pub(crate) static TOOLS: [Definition; 3] = [
    Definition::of::<ask_clarification::AskClarification>(),
    Definition::of::<propose_plan::ProposePlan>(),
    Definition::of::<save_preference::SavePreference>(),
];

/// An argument that the owner will read: trimmed, not empty, and short enough for its place.
pub(crate) fn fitted(name: &str, text: &str, max_characters: usize) -> Result<String> {
    let text = text.trim();
    if !(1..=max_characters).contains(&text.chars().count()) {
        return Err(Error::invalid(
            "bad_arguments",
            format_args!("`{name}` must have 1 to {max_characters} characters."),
        )
        .hint("Nothing ran. Mend it and call again."));
    }
    Ok(text.into())
}
