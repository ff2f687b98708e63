//! Bad input, and a provider that misbehaves.

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Status, Stop};
use shopwright_tests::{Api, Fault, Rig, SMALL_PROJECT, Turn};

use crate::{RENAME, RENAME_ANSWER, rename};

#[tokio::test]
async fn a_cut_or_refused_call_is_tried_again_and_no_text_shows_twice() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let [read, edit, summary] = rename();
    let faults = [Fault::Cut, Fault::Status(529), Fault::RateLimit { retry_after: 0 }];
    rig.model.on(RENAME, [read, edit, summary.after(faults)]);
    let answer = rig.chat("shop", RENAME).await;
    assert_eq!((answer.receipt.status, answer.shown().as_str()), (Status::Committed, RENAME_ANSWER));
    assert_eq!(rig.model.tries(RENAME), [1, 1, 4]);
    assert!(answer.receipt.charged_micros < answer.receipt.cost_micros, "the cut call is not charged");
}

#[tokio::test]
async fn a_provider_that_keeps_failing_ships_nothing_and_costs_nothing() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let [read, edit, summary] = rename();
    rig.model.on(RENAME, [read, edit, summary.after([Fault::Status(529); 9])]);
    let receipt = rig.chat("shop", RENAME).await.receipt;
    assert_eq!(
        (receipt.status, receipt.stop, receipt.charged_micros),
        (Status::Failed, Some(Stop::Error), 0)
    );
    assert!(
        receipt.text.starts_with(&receipt.error.unwrap().message) && receipt.text.ends_with("Let me look.")
    );
    assert_eq!(Rig::commits(&repository).len(), 1);
}

#[tokio::test]
async fn a_wrong_model_key_is_named() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_MODEL_KEY", "mistyped")]).await;
    rig.project("shop", &SMALL_PROJECT).await;
    let receipt = rig.chat("shop", RENAME).await.receipt;
    assert_eq!(receipt.status, Status::Failed);
    assert!(
        receipt.text.contains("SHOPWRIGHT_MODEL_KEY") && !receipt.text.contains("mistyped"),
        "{}",
        receipt.text
    );
}

#[tokio::test]
async fn a_write_that_is_cut_off_writes_nothing_whatever_the_finish_reason() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    for reason in ["tool_calls", "length"] {
        let cut = Turn::call("create_or_update_file", json!(r#"{"path":"a.ts","content":"the whole fi"#));
        rig.model.on(reason, [cut.finishing(reason), Turn::say("Sorry.")]);
        assert_eq!(rig.chat("shop", reason).await.receipt.status, Status::Answered);
        assert!(rig.model.heard("tool")[0].contains("Send less"));
    }
    assert_eq!(Rig::commits(&repository).len(), 1);
}

#[tokio::test]
async fn at_the_ceiling_finished_work_still_ships() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_CEILING_DOLLARS", "0.1")]).await;
    rig.project("shop", &SMALL_PROJECT).await;
    let [read, edit, summary] = rename();
    rig.model.on(RENAME, [read.using(10_000, 100), edit.using(11_000, 5000), summary]);
    let receipt = rig.chat("shop", RENAME).await.receipt;
    assert_eq!(
        (receipt.status, receipt.stop, receipt.turns),
        (Status::Committed, Some(Stop::CostCeiling), 2)
    );
    assert!(receipt.text.contains("$0.10") && receipt.charged_micros == 93_000);
}

#[tokio::test]
async fn every_bad_request_is_answered_with_a_code_a_cause_and_a_next_step() {
    let rig = Rig::start().await;
    rig.project("shop", &[]).await;
    let chat = "/v1/projects/shop/chat";
    let with = |key: &str, value: Value| {
        let mut message = Api::message("Hello");
        message[key] = value;
        message
    };
    for (path, body, status, code) in [
        ("/v1/projects", json!({"name": "shop"}), 409, "name_taken"),
        ("/v1/projects", json!({"name": "a/b"}), 400, "bad_name"),
        ("/v1/projects", json!({}), 400, "bad_request"),
        ("/v1/projects/other/chat", Api::message("Hello"), 404, "no_such_project"),
        (chat, Api::message(" \n"), 400, "empty_message"),
        (chat, Api::message(&"é".repeat(100_001)), 413, "message_too_long"),
        (chat, with("messages", json!([])), 400, "bad_request"),
        (chat, with("mode", json!("turbo")), 400, "bad_request"),
        (chat, with("id", json!("")), 400, "bad_thread"),
        ("/v1/projects/shop/tools/format_disk", json!({}), 404, "no_such_tool"),
        ("/v1/runs/0123/cancel", Value::Null, 404, "no_such_run"),
        ("/v1/nothing", Value::Null, 404, "no_such_route"),
    ] {
        let (actual, problem) = rig.send(Method::POST, path, body).await;
        assert_eq!((actual, problem["error"]["code"].as_str()), (status, Some(code)), "{problem}");
        assert!(problem["error"]["message"] != "" && problem["error"]["hint"] != "", "{problem}");
    }
    let stranger = Api::new(&rig.url, "a-guess");
    assert_eq!(stranger.send(Method::GET, "/v1/projects", Value::Null).await.0, 401);
    assert_eq!(stranger.get("/healthz").await["ok"], true);
}
