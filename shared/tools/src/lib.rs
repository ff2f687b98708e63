//! The tools that a model can call, one per file.
