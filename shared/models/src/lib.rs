//! Thin streaming clients for three model protocols, and the settings that choose among them.
//!
//! A call is one attempt: whether to try again is the engine's decision. Dropping its future closes the
//! connection.

mod anthropic;
mod chat;
mod draft;
mod endpoint;
mod failure;
mod model;
mod prices;
mod responses;
mod settings;
mod wire;

pub use model::{Delta, Model, Request};
pub use settings::Models;
