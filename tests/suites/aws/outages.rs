//! DynamoDB, S3 and SQS fail on the wire, under the real clients, all through a run.

use std::{collections::BTreeSet, time::Duration};

use futures::{StreamExt, future::join_all, stream};
use serde_json::json;
use shopwright_aws_tests::{Ministack, Wiretap};
use shopwright_protocol::{Receipt, Status};
use shopwright_standins::HttpFault;
use shopwright_tests::{Rig, RigOptions, SMALL_PROJECT, Turn, eventually, patient};

const MESSAGE: &str = "Rename the mugs";
const GRANT: u64 = 5_000_000;

/// Makes a change while `trouble` goes on, and checks that the receipt, the repository and the books agree.
async fn change(context: &str, lease: &str, trouble: impl AsyncFnOnce(&Wiretap)) -> (Receipt, Rig, Wiretap) {
    let (ports, wiretap) = Ministack::tapped_ports().await;
    let settings = [("SHOPWRIGHT_BALANCES", "true"), ("SHOPWRIGHT_LEASE_SECONDS", lease)];
    let rig = Rig::with(RigOptions { ports: Some(ports), ..RigOptions::with_settings(&settings) }).await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    rig.post("/v1/admin/users/owner/grants", json!({"micros": GRANT})).await;
    let edit = Turn::edit("app/page.tsx", "Mugs", "Cups");
    rig.model.on(MESSAGE, [Turn::read("app/page.tsx"), edit, Turn::say("They are cups now.")]);

    wiretap.take_calls();
    let ((), receipt) = tokio::join!(biased; trouble(&wiretap), patient::chat(&rig, "shop", MESSAGE));
    wiretap.faults.mend();
    patient::assert_true(&receipt, &repository, context);
    let account = &rig.get("/v1/statement").await["account"];
    let expected = json!([GRANT - receipt.charged_micros, 0]);
    assert_eq!(json!([account["balance_micros"], account["reserved_micros"]]), expected, "{context}");
    (receipt, rig, wiretap)
}

/// Each fault with the number of calls between its strikes. A hang takes seconds to notice.
const PASSING: [(usize, HttpFault); 5] = [
    (7, HttpFault::Status(429)),
    (7, HttpFault::Status(500)),
    (7, HttpFault::Cut),
    (7, HttpFault::LostReply),
    (31, HttpFault::Hang),
];

async fn outlasts(first: usize, (period, fault): (usize, HttpFault)) {
    let context = format!("{fault:?} at one call in {period}, from call {first}");
    let (receipt, rig, wiretap) =
        change(&context, "30", async |wiretap| wiretap.faults.fail_every(first, period, fault)).await;
    assert_eq!((receipt.status, rig.model.tries(MESSAGE)), (Status::Committed, vec![1, 1, 1]), "{context}");
    let called: BTreeSet<_> = wiretap.calls().into_iter().map(|call| call.operation).collect();
    for operation in ["TransactWriteItems", "S3 PUT", "SendMessage"] {
        assert!(called.contains(operation), "{context}: {called:?}");
    }
}

async fn ends_truly_when_revoked_after(calls: usize) {
    let revoke = async |wiretap: &Wiretap| {
        let from = wiretap.faults.requests() + calls;
        wiretap.faults.fail_after(calls, HttpFault::Revoked);
        eventually(async || (wiretap.faults.requests() > from).then_some(())).await;
        tokio::time::sleep(Duration::from_secs(1)).await;
        wiretap.faults.mend();
    };
    change(&format!("revoked after {calls} calls"), "3", revoke).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_outlasts_passing_faults_and_repeats_nothing() {
    join_all(PASSING.map(|fault| outlasts(fault.0 - 1, fault))).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_ends_truly_once_a_revoked_role_is_given_back() {
    join_all([10, 25, 40, 55, 70, 85].map(ends_truly_when_revoked_after)).await;
}

/// With every first strike within a period, every call meets the fault in one of the runs.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn whichever_call_meets_a_passing_fault_the_run_outlasts_it() {
    let strikes = PASSING.into_iter().flat_map(|fault| (0..fault.0).map(move |first| (first, fault)));
    stream::iter(strikes).for_each_concurrent(6, |(first, fault)| outlasts(first, fault)).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn at_whichever_call_the_role_is_revoked_the_receipt_is_true() {
    let calls = change("no fault", "30", async |_| {}).await.2.calls().len();
    stream::iter(0..calls).for_each_concurrent(4, ends_truly_when_revoked_after).await;
}
