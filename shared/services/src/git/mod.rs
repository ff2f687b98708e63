//! A project's repository, reached through git's own protocol.
//!
//! [`Remote`] answers the one question that each message asks, "what is the head?", without starting a
//! process. Everything else happens in a [`Mirror`]: a bare cache with no work tree, index or locks, so that
//! no file of the project is ever checked out, and any number of jobs can share it.

mod commit;
mod failure;
mod head;
mod history;
mod http;
mod local;
mod mirror;
mod objects;
mod program;
mod push;
mod remote;
mod replay;

pub use commit::CommitInfo;
pub use head::{Head, SIDE_BRANCH_PREFIX};
pub use history::LogEntry;
pub use local::init_bare;
pub use mirror::{Limits, Mirror};
pub use push::Pushed;
pub use remote::Remote;
pub use replay::Replay;
