//! Clients for git, GitHub, Supabase, Netlify and the public web.

pub mod database;
pub mod fetch;
pub mod git;
pub mod github;
pub mod host;
pub mod netlify;
pub mod photo;
pub mod stripe;
mod web;
