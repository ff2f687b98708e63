//! Proves that a project builds, type-checks and renders, in a sandbox.
