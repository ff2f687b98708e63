//! What a model is shown of the past, and what a user can read back.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Event, Status};
use shopwright_tests::{Latch, Turn};

use super::{message, send, shop, system_prompt};

fn texts(page: &Value) -> Vec<&str> {
    page["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["parts"][0]["text"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_long_thread_is_windowed_for_the_model_paged_for_the_user_and_noticed() {
    let rig = shop(&[("SHOPWRIGHT_LONG_THREAD_MESSAGES", "52")]).await;
    send(&rig, &message("Hi", json!({"id": "ops", "mode": "agent"}))).await;
    for number in 1..=27 {
        rig.model.on(&format!("Q{number}"), [Turn::say(&format!("A{number}"))]);
        let answer = rig.chat("shop", &format!("Q{number}")).await;
        let is_noticed = answer
            .events
            .iter()
            .any(|event| matches!(event, Event::Notice { data } if data.text.contains("new one")));
        assert_eq!(is_noticed, number == 27);
        if number == 1 {
            assert_eq!(rig.model.heard("user"), ["Q1"], "another thread is never shown");
        }
    }
    assert_eq!(rig.model.heard("user"), (17..=27).map(|number| format!("Q{number}")).collect::<Vec<_>>());

    let threads = rig.get("/v1/projects/shop/threads").await;
    let listed: Vec<_> = threads
        .as_array()
        .unwrap()
        .iter()
        .map(|t| json!([t["id"], t["kind"], t["title"], t["messages"]]))
        .collect();
    assert_eq!(listed, [json!(["main", "code", "Q1", 54]), json!(["ops", "automations", "Hi", 2])]);

    let latest = rig.get("/v1/projects/shop/threads/main").await;
    assert_eq!((texts(&latest)[0], &texts(&latest)[48..]), ("Q3", &["Q27", "A27"][..]));
    let earlier = rig
        .get(&format!("/v1/projects/shop/threads/main?before={}", latest["earlier"].as_str().unwrap()))
        .await;
    assert_eq!((texts(&earlier), &earlier["earlier"]), (vec!["Q1", "A1", "Q2", "A2"], &Value::Null));
    assert_eq!(rig.send(Method::GET, "/v1/projects/shop/threads/none", Value::Null).await.0, 404);
}

#[tokio::test]
async fn history_is_capped_but_the_new_message_is_whole() {
    let rig = shop(&[]).await;
    let long = format!("a{}", "é".repeat(13_000));
    rig.model.on(&long, [Turn::say("ok")]);
    rig.chat("shop", &long).await;
    rig.chat("shop", &long).await;
    assert_eq!(rig.model.heard("user"), ["é".repeat(11_998), long]);
}

#[tokio::test]
async fn a_running_answer_is_left_to_its_stream() {
    let (rig, latch) = (shop(&[]).await, Latch::default());
    rig.model.on("Slow", [Turn::say("Thinking").held_by(&latch)]);
    let _running = rig.start("shop", &message("Slow", json!({}))).await;
    assert_eq!(texts(&rig.get("/v1/projects/shop/threads/main").await), ["Slow"]);
}

#[tokio::test]
async fn a_preference_reaches_later_threads_until_it_is_deleted() {
    let rig = shop(&[]).await;
    let rule = json!({"rule": "Never use\nexclamation marks."});
    rig.model.on(
        "Remember",
        [Turn::call("save_preference", rule.clone()).and("save_preference", rule), Turn::say("Noted.")],
    );
    rig.chat("shop", "Remember").await;
    send(&rig, &message("Hi", json!({"id": "later"}))).await;
    assert!(system_prompt(&rig).contains("<preferences>\n- Never use exclamation marks.\n</preferences>"));

    let saved = rig.get("/v1/projects/shop/preferences").await;
    let path = format!("/v1/projects/shop/preferences/{}", saved[0]["id"].as_str().unwrap());
    assert_eq!(rig.send(Method::DELETE, &path, Value::Null).await, (200, json!([])));
    assert_eq!(rig.send(Method::DELETE, &path, Value::Null).await.0, 404);
    send(&rig, &message("Hi", json!({"id": "later"}))).await;
    assert!(!system_prompt(&rig).contains("exclamation"));
}

#[tokio::test]
async fn what_was_read_lapses_but_the_messages_stay() {
    for (lapse, status) in [("86400", Status::Committed), ("0.01", Status::Answered)] {
        let rig = shop(&[("SHOPWRIGHT_CONTEXT_LAPSE_SECONDS", lapse)]).await;
        rig.model.on("Look", [Turn::read("README.md"), Turn::say("Seen.")]);
        rig.model.on("Edit", [Turn::edit("README.md", "shop", "store"), Turn::say("Tried.")]);
        rig.chat("shop", "Look").await;
        tokio::time::sleep(Duration::from_millis(20)).await;
        assert_eq!(rig.chat("shop", "Edit").await.receipt.status, status);
        assert_eq!(rig.model.heard("user"), ["Look", "Edit"]);
    }
}
