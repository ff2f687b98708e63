//! Clients for git, GitHub, Supabase, Netlify and the public web.

pub mod database;
pub mod fetch;
pub mod git;
pub mod github;
pub mod host;
pub mod netlify;
mod web;
