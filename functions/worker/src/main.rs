//! The Lambda that runs queued jobs and the schedule.

fn main() {}
