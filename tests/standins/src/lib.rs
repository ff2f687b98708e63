//! Loopback servers that play the outside services in tests.

mod git_server;
pub mod netlify;
mod owner;
mod server;

pub use git_server::{GitFault, GitServer};
pub use owner::{Owner, git};
pub use server::{Authority, Server};
