//! The Lambda that runs project code, and nothing else.

fn main() {}
