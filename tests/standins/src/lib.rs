//! Loopback servers that play the outside services in tests.

mod git_server;
mod inbox;
pub mod netlify;
mod owner;
mod server;

pub use git_server::{GitFault, GitServer};
pub use inbox::{Inbox, Received};
pub use owner::{Owner, git};
pub use server::{Authority, Server};
