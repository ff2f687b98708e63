//! Shopwright as one local process, and its command line.

fn main() {}
