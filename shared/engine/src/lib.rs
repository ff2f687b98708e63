//! A run as a journal: its state, its budgets and its next step, with no I/O.
//!
//! [`State`] is a fold of the journal's [`Entry`]s, and [`next`] is a pure function of that state.
//! Whoever holds the journal can therefore carry a run on from wherever another left it.

mod admission;
mod budget;
mod entry;
pub mod history;
mod next;
mod outcome;
pub mod prompt;
mod receipt;
mod schedule;
mod sequel;
mod state;
mod view;

pub use admission::{Admission, Limits, ModelTerms, Task};
pub use budget::least_ceiling;
pub use entry::{Base, Brief, Entry, Landing, Shipment};
pub use next::{Step, next};
pub use outcome::{Outcome, Seen, SeenFiles, Undoing};
pub use receipt::{Ending, bill, ending, ending_at_admission, receipt};
pub use schedule::Schedule;
pub use sequel::{Errand, Followed, Intentions, ScanPass};
pub use state::State;
pub use view::View;

#[cfg(test)]
mod tests;
