//! Store actions, imports and reports through the HTTP API, on PostgreSQL with the shop's own migrations.

mod actions;
mod analytics;
mod import;
mod photos;
mod shop;
