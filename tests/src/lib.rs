//! The rig for end-to-end tests and benchmarks.
