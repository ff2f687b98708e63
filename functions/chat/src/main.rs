//! The Lambda behind the streaming function URL.

fn main() {}
