//! Rules on code, SQL, secrets and content, with no I/O.

pub mod code;
pub mod content;
pub mod secrets;
pub mod sql;
pub mod text;
