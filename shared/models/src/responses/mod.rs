//! OpenAI's Responses protocol, used without state on the server.

mod events;
mod request;

pub(crate) use events::decode;
pub(crate) use request::encode;
