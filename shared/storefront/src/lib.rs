//! The shop's scaffold, and a site spec turned into TSX.

pub mod catalog;
mod scaffold;

pub use scaffold::scaffold;
