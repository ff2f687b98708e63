//! A run as a journal: its state, its budgets and its next step, with no I/O.
