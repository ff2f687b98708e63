//! What is kept in the store, written once for every form of it.
//!
//! | Partition | Holds |
//! |---|---|
//! | `user#ID` | the names of the user's projects |
//! | `project#ID` | the project, its line of writing runs, its preferences and cards, and indexes of its runs and threads |
//! | `thread#PROJECT#USER#ID` | the exchanges, the goal, how the last run ended, and what the model has read |
//! | `ledger#…` | accounts, grants and a line for each run; a user's outlive their projects |
//! | `run#ID` | the journal |
//! | `signals#RUN` | leases, Stop and jobs: what is needed only while the run lasts |
//!
//! A project's blobs are under `projects/ID/`, and its caches under `snapshots/ID/` and `builds/ID/`.

pub(crate) mod journal;
pub(crate) mod lease;
pub(crate) mod line;
pub(crate) mod preferences;
pub(crate) mod project;
mod sharing;
pub(crate) mod signals;
pub(crate) mod stowed;
mod summary;
pub(crate) mod thread;
