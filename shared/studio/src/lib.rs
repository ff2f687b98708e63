//! The web page, embedded in the binary.
