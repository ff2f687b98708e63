//! Rules on code, SQL, HTML, secrets and content, with no I/O.

pub mod code;
pub mod content;
pub mod html;
pub mod secrets;
pub mod sql;
pub mod text;
