//! The Lambdas and their ports on stand-ins for AWS, and what it takes to serve many users.

mod format;
mod loopback;
mod ports;
mod stack;
mod users;
