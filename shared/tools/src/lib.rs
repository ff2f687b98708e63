//! The tools that a model can call, one per file.
//!
//! A tool changes nothing. It looks at a [`Workbench`] and returns an outcome that says what to stage, so
//! running it again after a crash is always safe.

mod batch;
mod conversation;
mod crawl;
mod database;
mod files;
mod guard;
mod live;
mod registry;
mod site;
mod store;
mod tool;
mod workbench;

pub use batch::run_calls;
pub use files::TAKE_A_SHA;
pub use live::Restoration;
pub use registry::{allowed, find, specs};
pub use tool::{Access, Definition, Tool};
pub use workbench::{Workbench, Workshop};

#[cfg(test)]
mod testing;
