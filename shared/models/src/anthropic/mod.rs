//! Anthropic's Messages protocol.

mod events;
mod request;

pub(crate) use events::decode;
pub(crate) use request::encode;
