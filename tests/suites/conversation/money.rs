//! What runs reserve and are charged. The scripted model's "Hi" costs 3,000 micro-dollars.

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_app::ledger::Account;
use shopwright_protocol::{Receipt, Status, Stop};
use shopwright_tests::{Api, Fault, Latch, Rig, Streaming, Turn};

use super::{classified, error, message, refusal, send, shop, unpinned};

const BALANCES: (&str, &str) = ("SHOPWRIGHT_BALANCES", "true");
const GRANTS: &str = "/v1/admin/users/owner/grants";
const DOLLAR: u64 = 1_000_000;

async fn grant(rig: &Rig, micros: u64) {
    rig.post(GRANTS, json!({"micros": micros})).await;
}

/// The balance, what is reserved and what was charged.
async fn books(rig: &Rig) -> [u64; 3] {
    let account: Account = serde_json::from_value(rig.get("/v1/statement").await["account"].take()).unwrap();
    let books = [account.balance_micros, account.reserved_micros, account.charged_micros];
    assert_eq!(books.iter().sum::<u64>(), account.granted_micros);
    books
}

/// A run that has made one call of 3,000 micro-dollars, and hangs in its second.
async fn hanging(rig: &Rig) -> (Streaming, Latch) {
    let latch = Latch::default();
    rig.model.on(
        "Slow",
        [Turn::read("README.md").using(1000, 100), Turn::say("So").using(1000, 100).held_by(&latch)],
    );
    let stream = rig.start("shop", &message("Slow", json!({"mode": "ask"}))).await;
    latch.reached().await;
    (stream, latch)
}

async fn stopped(rig: &Rig) -> Receipt {
    let (stream, _latch) = hanging(rig).await;
    rig.cancel(&stream.run).await;
    stream.finish().await.receipt
}

#[tokio::test]
async fn a_run_reserves_its_ceiling_settles_once_and_is_on_both_statements() {
    let rig = shop(&[BALANCES]).await;
    grant(&rig, 5 * DOLLAR).await;
    let (stream, latch) = hanging(&rig).await;
    assert_eq!(books(&rig).await, [2 * DOLLAR, 3 * DOLLAR, 0]);
    latch.release();
    let receipt = stream.finish().await.receipt;
    assert_eq!((receipt.charged_micros, books(&rig).await), (6000, [5 * DOLLAR - 6000, 0, 6000]));

    for path in ["/v1/statement", "/v1/projects/shop/statement"] {
        let statement = rig.get(path).await;
        let settled = json!({"status": "answered", "usage": receipt.usage, "cost_micros": 6000, "charged_micros": 6000});
        assert_eq!(
            (&statement["runs"][0]["run"], &statement["runs"][0]["settled"]),
            (&json!(receipt.run), &settled)
        );
        assert_eq!(
            (&statement["usage"]["input"], &statement["charged_micros"]),
            (&json!(2000), &json!(6000))
        );
    }
    assert_eq!(rig.get("/v1/statement?month=2020-1").await["runs"], json!([]));
    assert_eq!(
        rig.send(Method::GET, "/v1/statement?month=June", Value::Null).await.1["error"]["code"],
        "bad_month"
    );
}

#[tokio::test]
async fn only_an_operator_grants_and_a_reference_counts_once() {
    let rig = shop(&[BALANCES]).await;
    let invoice = |micros| json!({"micros": micros, "reference": "Invoice 7"});
    tokio::join!(rig.post(GRANTS, invoice(DOLLAR)), rig.post(GRANTS, invoice(DOLLAR)));
    assert_eq!(error(&rig, GRANTS, invoice(2 * DOLLAR)).await, (409, "reference_taken".into()));
    assert_eq!(error(&rig, GRANTS, json!({"micros": 0})).await, (400, "bad_amount".into()));

    let invitation = rig.post("/v1/admin/invitations", json!({})).await["invitation"].take();
    let account = rig.post("/v1/signup", json!({"name": "guest", "invitation": invitation})).await;
    let guest = Api::new(&rig.url, account["key"].as_str().unwrap());
    assert_eq!(error(&guest, GRANTS, json!({"micros": 1})).await, (403, "operators_only".into()));
    assert_eq!(books(&rig).await, [DOLLAR, 0, 0]);
}

#[tokio::test]
async fn a_thin_balance_is_refused_with_an_amount_that_is_enough() {
    let rig = shop(&[BALANCES]).await;
    rig.model.classify_with(classified("build", "medium"));
    assert_eq!(refusal(&send(&rig, &unpinned("Hi")).await), "no_credit");
    let refused = rig.chat("shop", "Hi").await.receipt;
    assert!(refusal(&refused) == "no_credit" && rig.model.requests().is_empty());
    assert_eq!(rig.chat("shop", "/goal").await.receipt.status, Status::Answered);

    let needed: f64 = refused.text.split('$').nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    grant(&rig, (needed * 1e6).round() as u64).await;
    assert_eq!(rig.chat("shop", "Hi").await.receipt.text, "Hello.");
}

#[tokio::test]
async fn the_balance_is_the_ceiling_when_it_is_lower_and_no_more_is_charged() {
    let rig = shop(&[BALANCES]).await;
    grant(&rig, DOLLAR / 5).await;
    let (stream, latch) = hanging(&rig).await;
    let second = rig.chat("shop", "Hi").await.receipt;
    assert!(refusal(&second) == "no_credit" && second.text.contains("running messages hold $0.20"));
    latch.release();
    stream.finish().await;

    rig.model.on("Dear", [Turn::read("README.md").saying("Reading.").using(150_000, 100)]);
    let receipt = rig.chat("shop", "Dear").await.receipt;
    assert_eq!(
        (receipt.stop, receipt.cost_micros, receipt.charged_micros),
        (Some(Stop::CostCeiling), 301_000, 194_000)
    );
    assert_eq!(books(&rig).await, [0, 0, DOLLAR / 5]);
}

#[tokio::test]
async fn a_provider_that_is_always_overloaded_costs_nothing_and_the_user_is_told() {
    let rig = shop(&[BALANCES]).await;
    grant(&rig, 5 * DOLLAR).await;
    rig.model.on("Go", [Turn::say("").after([Fault::Status(529); 99])]);
    let receipt = rig.chat("shop", "Go").await.receipt;
    assert_eq!((receipt.status, rig.model.tries("Go")), (Status::Failed, vec![5]));
    assert!(receipt.text.contains("overloaded") && receipt.text.contains("was free"), "{}", receipt.text);
    assert_eq!(books(&rig).await, [5 * DOLLAR, 0, 0]);
}

#[tokio::test]
async fn failed_and_empty_runs_are_always_free_and_stopped_and_rejected_ones_within_the_allowance() {
    for (allowance, is_forgiven) in [("10", true), ("0", false)] {
        let rig = shop(&[BALANCES, ("SHOPWRIGHT_DAILY_ALLOWANCE_DOLLARS", allowance)]).await;
        grant(&rig, 5 * DOLLAR).await;
        rig.model.on("Empty", [Turn::say("")]);
        rig.model.on("Failed", [Turn::read("README.md"), Turn::say("").after([Fault::Status(400)])]);
        rig.model
            .on("Rejected", [Turn::write("a.ts", "export const a = \"TYPE_ERROR\";\n"), Turn::say("Done.")]);
        let mut charged = 0;
        for (receipt, is_free) in [
            (rig.chat("shop", "Empty").await.receipt, true),
            (rig.chat("shop", "Failed").await.receipt, true),
            (rig.chat("shop", "Rejected").await.receipt, is_forgiven),
            (stopped(&rig).await, is_forgiven),
        ] {
            assert!(receipt.cost_micros > 0);
            assert_eq!(receipt.charged_micros, if is_free { 0 } else { receipt.cost_micros }, "{receipt:?}");
            assert!(
                receipt.text.contains(if is_free { "was free" } else { "allowance" }),
                "{}",
                receipt.text
            );
            charged += receipt.charged_micros;
        }
        assert_eq!(books(&rig).await, [5 * DOLLAR - charged, 0, charged]);
    }
}

#[tokio::test]
async fn the_monthly_cap_counts_what_nobody_is_charged_for() {
    let rig = shop(&[("SHOPWRIGHT_MONTHLY_CAP_DOLLARS", "1")]).await;
    rig.model.classify_with(classified("ask", "simple").using(250_000, 0));
    rig.model.on("Empty", [Turn::say("").using(250_000, 0)]);
    assert_eq!(send(&rig, &unpinned("Empty")).await.charged_micros, 0);
    assert_eq!(refusal(&rig.chat("shop", "Hi").await.receipt), "monthly_cap");
}

#[tokio::test]
async fn locally_there_is_no_balance_but_receipts_read_the_same() {
    let rig = shop(&[("SHOPWRIGHT_DAILY_ALLOWANCE_DOLLARS", "0")]).await;
    assert_eq!(rig.chat("shop", "Hi").await.receipt.charged_micros, 3000);
    assert_eq!(stopped(&rig).await.charged_micros, 0);
    let statement = rig.get("/v1/statement").await;
    assert_eq!((&statement["account"], &statement["charged_micros"]), (&Value::Null, &json!(3000)));
}
