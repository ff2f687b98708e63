//! The clients, against real git and loopback servers.

mod fetch;
mod git;
mod git_over_http;
mod github;
mod netlify;
mod repository;
