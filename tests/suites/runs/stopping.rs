//! Stop, at each point of a run.

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Event, Status, Stop};
use shopwright_tests::{Api, Latch, Rig, SMALL_PROJECT, Turn};

use crate::{RENAME, rename};

#[tokio::test]
async fn stop_from_another_process_closes_the_providers_connection_and_ships_nothing() {
    let rig = Rig::start().await;
    let (repository, latch) = (rig.project("shop", &SMALL_PROJECT).await, Latch::default());
    let [read, edit, summary] = rename();
    rig.model.on(RENAME, [read, edit, summary.held_by(&latch)]);
    let other = rig.another_process(rig.storage.clone()).await;

    let mut stream = rig.start("shop", &Api::message(RENAME)).await;
    let mut elsewhere = other.api.stream("/v1/projects/shop/chat/main/stream").await;
    for stream in [&mut stream, &mut elsewhere] {
        stream
            .until(|event| matches!(event, Event::TextDelta { delta, .. } if delta.ends_with("now.")))
            .await;
    }
    other.api.cancel(&stream.run).await;
    latch.abandoned().await;

    let (answer, seen_elsewhere) = (stream.finish().await, elsewhere.finish().await);
    let receipt = &answer.receipt;
    assert_eq!(
        (receipt.status, receipt.stop, receipt.charged_micros),
        (Status::Cancelled, Some(Stop::Cancelled), 0)
    );
    assert_eq!([answer.shown(), seen_elsewhere.shown()], [receipt.text.as_str(); 2]);
    assert_eq!(Rig::commits(&repository).len(), 1);
}

/// The scripted provider refuses any request in which a call has no result.
#[tokio::test]
async fn after_stop_between_two_calls_the_next_message_is_well_formed() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let build = rig.builder.hold();
    let calls =
        Turn::write("a.ts", "export {};\n").and("auto_fix_code", json!({})).and("list_files", json!({}));
    rig.model.on("Add a file", [calls]);
    let stream = rig.start("shop", &Api::message("Add a file")).await;
    build.reached().await;
    rig.cancel(&stream.run).await;
    assert_eq!(stream.finish().await.receipt.status, Status::Cancelled);
    build.abandoned().await;

    build.release();
    rig.model.on(RENAME, rename());
    let receipt = rig.chat("shop", RENAME).await.receipt;
    assert_eq!((receipt.status, receipt.files.len()), (Status::Committed, 1));
}

#[tokio::test]
async fn stop_ends_a_wait_in_line_and_a_build() {
    let rig = Rig::start().await;
    let (repository, build) = (rig.project("shop", &SMALL_PROJECT).await, rig.builder.hold());
    rig.model.on(RENAME, rename());
    let building = rig.start("shop", &Api::message(RENAME)).await;
    build.reached().await;
    let mut waiting = rig.start("shop", &Api::message(RENAME)).await;
    waiting.until(|event| matches!(event, Event::Notice { .. })).await;
    for stream in [waiting, building] {
        rig.cancel(&stream.run).await;
        assert_eq!(stream.finish().await.receipt.status, Status::Cancelled);
    }
    build.abandoned().await;
    assert_eq!(Rig::commits(&repository).len(), 1);
}

#[tokio::test]
async fn closing_the_page_stops_the_run_unless_the_owner_returns() {
    let (rig, latch) = (Rig::start().await, Latch::default());
    rig.model.on("Think", [Turn::say("Hmm.").held_by(&latch)]);
    let leave = async |project| {
        rig.project(project, &SMALL_PROJECT).await;
        let stream = rig.start(project, &Api::message("Think")).await;
        let route = format!("/v1/runs/{}/leave", stream.run);
        rig.post(&route, Value::Null).await;
        (stream, route)
    };
    let (reloaded, route) = leave("reloaded").await;
    assert_eq!(rig.send(Method::DELETE, &route, Value::Null).await.0, 200);
    let (closed, _) = leave("closed").await;

    assert_eq!(closed.finish().await.receipt.status, Status::Cancelled);
    latch.release();
    assert_eq!(reloaded.finish().await.receipt.status, Status::Answered);
}
