//! The Lambdas and their ports on stand-ins for AWS, and what it takes to serve many users.

#[path = "../conversation/mod.rs"]
mod conversation;
mod format;
mod loopback;
mod outages;
mod ports;
mod stack;
mod users;

use shopwright_aws_tests::Ministack;
use shopwright_tests::Ports;

/// Each call to the stand-in takes milliseconds, and a case makes hundreds.
const LEDGER_CASES: u32 = 8;

async fn ports() -> Ports {
    Ministack::shared_ports().await
}
