//! Proves that a project builds, type-checks and renders, without letting its code near a secret.

pub mod backend;
mod build;
mod builder;
mod dependencies;
mod doctor;
mod eviction;
mod files;
mod install;
mod layers;
mod layout;
mod local;
mod lock;
mod provide;
mod read;
mod render;
mod report;
mod results;
pub mod sandbox;
mod scaffold;
mod site;
pub mod toolchain;
mod types;
mod variables;
mod verify;
mod workspace;

pub use builder::{Builder, Candidate, Install, Progress};
pub use doctor::{Diagnosis, diagnose};
pub use install::accept_install;
pub use layers::Layer;
pub use local::LocalBuilder;
pub use read::read_project;
pub use render::has_error_digest;
pub use sandbox::{Job, Network, Outcome, Process, Sandbox};
pub use site::{RunningSite, Site};
pub use toolchain::{Program, Toolchain};
pub use workspace::Lambda;
