//! DynamoDB, S3 and SQS fail on the wire, under the real clients, all through a run.

use std::{collections::BTreeSet, future::ready, time::Duration};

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

#[tokio::test(flavor = "multi_thread")]
async fn a_run_outlasts_passing_faults_and_repeats_nothing() {
    use HttpFault::{Cut, Hang, LostReply, Status as Refusal};
    let run = async |(period, fault)| {
        let context = format!("{fault:?} at one call in {period}");
        let (receipt, rig, wiretap) =
            change(&context, "30", async |wiretap| wiretap.faults.fail_every(period, fault)).await;
        assert_eq!(
            (receipt.status, rig.model.tries(MESSAGE)),
            (Status::Committed, vec![1, 1, 1]),
            "{context}"
        );
        let called: BTreeSet<_> = wiretap.calls().into_iter().map(|call| call.operation).collect();
        for operation in ["TransactWriteItems", "S3 PUT", "SendMessage"] {
            assert!(called.contains(operation), "{context}: {called:?}");
        }
    };
    join_all([(7, Refusal(429)), (7, Refusal(500)), (7, Cut), (7, LostReply), (31, Hang)].map(run)).await;
}

/// Says whether the run made that many calls.
async fn one_call_fails(call: usize, fault: HttpFault) -> bool {
    let (context, is_lasting) = (format!("{fault:?} at call {call}"), fault == HttpFault::Revoked);
    let mut calls_before = 0;
    let trouble = async |wiretap: &Wiretap| {
        calls_before = wiretap.faults.requests() + call;
        wiretap.faults.fail_after(call, fault);
        if is_lasting {
            eventually(async || (wiretap.faults.requests() > calls_before).then_some(())).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            wiretap.faults.mend();
        }
    };
    let (receipt, rig, wiretap) = change(&context, if is_lasting { "3" } else { "30" }, trouble).await;
    if !is_lasting {
        assert_eq!(
            (receipt.status, rig.model.tries(MESSAGE)),
            (Status::Committed, vec![1, 1, 1]),
            "{context}"
        );
    }
    wiretap.faults.requests() > calls_before
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_ends_truly_once_a_revoked_role_is_given_back() {
    join_all([10, 25, 40, 55, 70, 85].map(|call| one_call_fails(call, HttpFault::Revoked))).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "makes about 600 runs"]
async fn whichever_call_fails_in_whichever_way_the_receipt_is_true() {
    let (.., undisturbed) = change("no fault", "30", async |_| {}).await;
    let calls = undisturbed.calls().len();
    for fault in HttpFault::ALL {
        let runs = stream::iter(0..calls).map(|call| one_call_fails(call, fault));
        let reached = runs.buffer_unordered(6).filter(|was_reached| ready(*was_reached)).count().await;
        println!("{fault:?}: {reached} of {calls} calls");
        assert!(reached > calls * 3 / 4, "{fault:?} met only {reached} of {calls} calls");
    }
}
