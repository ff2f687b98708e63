//! The conversation's tests on the embedded ports. The `aws` suite runs them again on DynamoDB, S3, SQS and KMS.

#[path = "mod.rs"]
mod conversation;

use shopwright_tests::Ports;

const LEDGER_CASES: u32 = 48;

async fn ports() -> Ports {
    Ports::embedded()
}
