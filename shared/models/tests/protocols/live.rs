//! All three protocols against a running llama.cpp server that has one slot:
//!
//!     SHOPWRIGHT_TEST_LLAMA_URL=http://127.0.0.1:8080/v1 cargo test -p shopwright-models -- --ignored

use std::time::Duration;

use serde_json::{Value, json};
use shopwright_models::{Delta, Request};
use shopwright_protocol::{Block, Finish, Message, Tier, ToolCall, ToolResult, ToolSpec};
use tokio::sync::Notify;

use crate::provider::{APIS, models, request};

/// How many tokens the server's one slot had written when it went idle.
async fn tokens_written_once_idle(url: &str) -> u64 {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    loop {
        let slots: Value =
            client.get(url.replace("/v1", "/slots")).send().await.unwrap().json().await.unwrap();
        if slots[0]["is_processing"] == false {
            return slots[0]["next_token"][0]["n_decoded"].as_u64().unwrap();
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

#[tokio::test]
#[ignore = "needs a llama.cpp server"]
async fn llama_cpp_streams_reports_usage_and_stops_when_dropped() {
    let url = std::env::var("SHOPWRIGHT_TEST_LLAMA_URL").expect("SHOPWRIGHT_TEST_LLAMA_URL");
    let call = ToolCall { id: "c1".into(), name: "look".into(), arguments: "{}".into(), native: None };
    let tools = [ToolSpec {
        name: "look".into(),
        description: "Looks.".into(),
        parameters: json!({"type": "object", "properties": {}}).into(),
    }];
    let story = Message::user("Write a long story about a baker.");
    let after_a_call = [
        Message::user("Look."),
        Message::Assistant(vec![Block::Call(call)]),
        Message::Results(vec![ToolResult {
            call_id: "c1".into(),
            text: "A bakery.".into(),
            is_error: false,
        }]),
    ];
    for api in APIS {
        let models = models(&[("SHOPWRIGHT_MODEL_URL", &url), ("SHOPWRIGHT_MODEL_API", api)]).unwrap();
        let model = models.for_tier(Tier::Simple);
        let story = request(std::slice::from_ref(&story));

        let mut pieces = Vec::new();
        let mut collect = |delta: Delta<'_>| {
            if let Delta::Text(text) = delta {
                pieces.push(text.to_owned());
            }
        };
        let reply = model.stream(Request { max_output: 16, ..story }, &mut collect).await.unwrap();
        println!("{api}: {:?} {:?} {:?}", reply.finish, reply.usage, reply.text());
        assert!(pieces.len() > 1 && pieces.concat() == reply.text(), "{api}");
        assert!(reply.usage.output == 16 && reply.usage.input > story.estimated_tokens(), "{api}");
        assert_ne!(reply.finish, Finish::Refusal);

        let with_tools = Request { tools: &tools, max_output: 16, ..request(&after_a_call) };
        model.stream(with_tools, &mut |_| {}).await.unwrap();

        let heard = Notify::new();
        let mut on_delta = |_: Delta<'_>| heard.notify_one();
        tokio::select! {
            outcome = model.stream(story, &mut on_delta) => panic!("{api}: {outcome:?}"),
            () = heard.notified() => {}
        }
        let written = tokens_written_once_idle(&url).await;
        println!("{api}: stopped after {written} tokens");
        assert!(written < 100, "{api} kept writing");
    }
}
