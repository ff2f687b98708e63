//! Proves that a project builds, type-checks and renders, without letting its code near a secret.

pub mod backend;
mod builder;
mod files;
mod lock;
pub mod sandbox;
pub mod toolchain;

pub use builder::{Builder, Candidate, Install, Progress};
pub use sandbox::{Job, Network, Outcome, Process, Sandbox};
pub use toolchain::{Program, Toolchain};
