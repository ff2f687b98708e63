//! The driver, the jobs and the HTTP routes: everything that joins the engine to the world.
//!
//! The chat Lambda, the worker and the local process all hold the same [`App`], and differ only in the
//! ports that they give it and in which of its entry points they call.

mod accounts;
mod admit;
mod agenda;
mod alerts;
mod app;
mod attachments;
mod automations;
mod briefing;
mod cards;
mod catalog;
mod classify;
mod database;
mod driver;
mod feed;
mod follow;
mod github;
mod hosting;
pub mod http;
mod jobs;
pub mod ledger;
mod mcp;
mod metrics;
mod purge;
mod queue;
mod rate;
mod reach;
mod records;
mod repository;
mod settings;
mod versions;
mod watchdog;

pub use app::{App, Local, Parts};
pub use jobs::verify::run_gate;
pub use settings::Settings;
