//! The rig for end-to-end tests and benchmarks: the real product around a scripted model.

mod answer;
mod api;
mod builder;
mod cli;
pub mod figures;
mod model;
pub mod patient;
mod photo;
mod rig;
mod sql;
mod supabase;
mod turn;
mod workload;

pub use answer::{Answer, Streaming};
pub use api::Api;
pub use builder::InstantBuilder;
pub use cli::{Cli, Served};
pub use model::ScriptedModel;
pub use photo::{phone_photo, shade_at};
pub use rig::{Ports, Process, Rig, RigOptions, SMALL_PROJECT, cache, eventually};
pub use sql::Sql;
pub use supabase::{Form, Supabase};
pub use turn::{Fault, Latch, Turn};
pub use workload::Review;
