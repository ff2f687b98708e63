//! The shop's scaffold, and a site spec turned into TSX.

mod scaffold;

pub use scaffold::scaffold;
