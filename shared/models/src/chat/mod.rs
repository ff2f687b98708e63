//! The Chat Completions protocol, in the dialects of the many servers that speak it.

mod events;
mod request;

pub(crate) use events::decode;
pub(crate) use request::encode;

/// In a reasoning block's native data: its text came in this field, and goes back in it.
const REASONING_CONTENT: &str = "reasoning_content";
/// In a reasoning block's native data: OpenRouter's signed entries.
const REASONING_DETAILS: &str = "reasoning_details";
