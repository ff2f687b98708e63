//! Loopback servers that play the outside services in tests.

mod faults;
mod git_server;
mod inbox;
pub mod netlify;
mod owner;
mod server;

pub use faults::{Faults, HttpFault};
pub use git_server::GitServer;
pub use inbox::{Inbox, Received};
pub use owner::{Owner, git};
pub use server::{Authority, Server};
