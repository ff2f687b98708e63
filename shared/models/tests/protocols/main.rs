//! The three clients, over real connections.

mod corpus;
mod failures;
mod live;
mod provider;
mod requests;
mod settings;
mod tool_calls;
