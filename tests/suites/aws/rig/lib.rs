//! Stand-ins for AWS that others wrote, and a stack of the real functions on them. All of it stays on loopback.

mod bill;
mod deployed;
mod emulator;
mod function_url;
mod image;
mod ministack;
mod process;
mod wiretap;

pub use bill::billed;
pub use deployed::{Deployed, Function, Project};
pub use emulator::Emulator;
pub use function_url::FunctionUrl;
pub use image::Image;
pub use ministack::Ministack;
pub use process::{Daemon, binaries, command, installed, repository};
pub use wiretap::{Call, Fault, Wiretap};
