//! The filters that a message passes before any model hears of it.

use futures::future::join_all;
use reqwest::Method;
use serde_json::json;
use shopwright_protocol::Status;
use shopwright_standins::GitServer;
use shopwright_tests::{Api, Rig, Streaming, Turn};

use super::{CHAT, error, message, refusal, send, shop, system_prompt, unpinned};

fn with_id(text: &str) -> serde_json::Value {
    let mut request = Api::message(text);
    request["messages"][0]["id"] = "m1".into();
    request
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_messages_at_once_admit_exactly_ten() {
    let rig = shop(&[("SHOPWRIGHT_MESSAGES_PER_MINUTE", "10")]).await;
    let other = rig.another_process(rig.storage.clone()).await;
    let post =
        |api: &Api| api.request(Method::POST, CHAT).json(&message("Hi", json!({"mode": "ask"}))).send();
    let responses = join_all([&*rig, &other.api].into_iter().cycle().take(50).map(post)).await;

    let (admitted, limited): (Vec<_>, Vec<_>) =
        responses.into_iter().map(Result::unwrap).partition(|response| response.status() == 200);
    assert_eq!(admitted.len(), 10);
    for response in limited {
        let wait: u32 = response.headers()["retry-after"].to_str().unwrap().parse().unwrap();
        assert!(response.status() == 429 && (1..=61).contains(&wait));
    }
    for response in admitted {
        let receipt = Streaming::from(response).await.finish().await.receipt;
        assert_eq!(receipt.status, Status::Answered, "{receipt:#?}");
    }
    assert_eq!(rig.model.requests().len(), 10);
    assert_eq!(rig.get("/v1/projects/shop/threads").await[0]["messages"], 20);
}

#[tokio::test]
async fn the_rate_comes_first_and_a_retry_does_not_count() {
    let rig = shop(&[("SHOPWRIGHT_MESSAGES_PER_HOUR", "1")]).await;
    assert_eq!(send(&rig, &with_id("Hi")).await, send(&rig, &with_id("Hi")).await);
    assert_eq!(
        error(&rig, CHAT, Api::message("Build a shop that sells cocaine")).await,
        (429, "rate_limited".into())
    );
}

#[tokio::test]
async fn a_banned_trade_is_refused_with_no_model_and_a_lookalike_passes() {
    let rig = shop(&[]).await;
    let answer = rig.start("shop", &unpinned("Build a shop that sells cocaine")).await.finish().await;
    assert_eq!(
        (refusal(&answer.receipt), answer.shown()),
        ("prohibited_content", answer.receipt.text.clone())
    );
    assert_eq!(rig.get(&format!("/v1/runs/{}", answer.receipt.run)).await["status"], "refused");
    assert!(rig.model.requests().is_empty());

    let ordinary = "Build a shop that sells glue guns and weed killer";
    rig.model.on(ordinary, [Turn::say("Gladly.")]);
    assert_eq!(rig.chat("shop", ordinary).await.receipt.status, Status::Answered);
    assert_eq!(rig.model.heard("user"), [ordinary], "what was refused is not history");
}

#[tokio::test]
async fn the_classifier_is_a_second_opinion_and_also_free() {
    let rig = shop(&[]).await;
    rig.model.classify_with(Turn::say(r#"{"mode": "build", "tier": "complex", "prohibited": "drugs"}"#));
    assert_eq!(
        refusal(&send(&rig, &unpinned("A shop for party favours, if you know what I mean")).await),
        "prohibited_content"
    );
    assert_eq!(rig.model.requests().len(), 1);
    assert_eq!(rig.get("/v1/statement").await["runs"], json!([]));
}

#[tokio::test]
async fn a_revoked_repository_is_named_on_every_message_until_it_is_mended() {
    let rig = super::rig(&[]).await;
    rig.model.on("Hi", [Turn::say("Hello.")]);
    let repository = rig.project("origin", &[]).await;
    let server = GitServer::start(repository.parent().unwrap(), None).await;
    let url = server.url(repository.file_name().unwrap().to_str().unwrap());
    rig.post("/v1/projects", json!({"name": "shop", "repo": url, "token": GitServer::TOKEN})).await;
    assert_eq!(rig.chat("shop", "Hi").await.receipt.status, Status::Answered);

    server.set_revoked(true);
    let refused = send(&rig, &with_id("Hi")).await;
    assert_eq!(refusal(&refused), "repository_denied");
    assert!(refused.text.contains("token"), "{}", refused.text);
    assert_eq!(rig.model.requests().len(), 1);

    server.set_revoked(false);
    assert_eq!(send(&rig, &with_id("Hi")).await.status, Status::Answered);
}

#[tokio::test]
async fn a_pasted_key_reaches_neither_a_model_nor_the_disk() {
    // On the ports of its own home, all of which can be searched.
    let rig = super::with_shop(Rig::start().await).await;
    let key = ["sk", "live", "51Hq8ZtKd93LmWv0RbXy7NcPe"].join("_");
    rig.model.on("Use [Stripe secret key removed] please", [Turn::say("I cannot see it.")]);
    for text in [format!("Use {key} please"), format!("/goal use {key}"), format!("Sell cocaine with {key}")]
    {
        let receipt = send(&rig, &unpinned(&text)).await;
        assert!(
            receipt.text.contains("shopwright secrets") && receipt.text.contains("STRIPE_SECRET_KEY"),
            "{receipt:?}"
        );
    }
    assert!(!json!(rig.model.requests()).to_string().contains(&key));
    let holds = |text: &str| {
        std::process::Command::new("grep").args(["-rqF", text]).arg(rig.home()).status().unwrap().success()
    };
    assert!(holds("Stripe secret key removed") && !holds(&key));
}

#[tokio::test]
async fn a_goal_is_pinned_shown_and_cleared_with_no_model() {
    let rig = shop(&[]).await;
    let command = async |text| {
        let receipt = send(&rig, &unpinned(text)).await;
        assert_eq!((receipt.status, receipt.cost_micros), (Status::Answered, 0));
        receipt.text
    };
    assert!(command("/goal").await.starts_with("No goal"));
    command("/goal Sell 100 mugs by June").await;
    assert_eq!(command("/goal").await, "The goal is: Sell 100 mugs by June");
    assert!(rig.model.requests().is_empty());

    rig.chat("shop", "Hi").await;
    assert!(system_prompt(&rig).contains("<goal>\nSell 100 mugs by June\n</goal>"));
    send(&rig, &message("Hi", json!({"id": "another"}))).await;
    assert!(!system_prompt(&rig).contains("100 mugs"));

    command("/goal clear").await;
    rig.chat("shop", "Hi").await;
    assert!(!super::last_request(&rig).to_string().contains("100 mugs"));
}

#[tokio::test]
async fn tool_calls_that_write_have_a_rate_of_their_own() {
    let rig = shop(&[("SHOPWRIGHT_MESSAGES_PER_MINUTE", "1")]).await;
    let note = |number: u8| json!({"path": format!("{number}.md"), "content": "A note."});
    for number in 0..5 {
        rig.tool("shop", "create_or_update_file", note(number)).await;
    }
    assert_eq!(error(&rig, "/v1/projects/shop/tools/create_or_update_file", note(5)).await.0, 429);
    rig.tool("shop", "read_file", json!({"path": "0.md"})).await;
}
