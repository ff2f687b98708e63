//! Tool calls as servers really stream them, and signatures that must go back.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use shopwright_protocol::{Finish, Message, Reply, ToolResult};

use crate::provider::{Provider, chat_end, request, sse};

fn fragment(call: Value) -> Value {
    json!({"choices": [{"delta": {"tool_calls": [call]}}]})
}

fn function(name: &str, arguments: &str) -> Value {
    json!({"name": name, "arguments": arguments})
}

async fn reply(api: &str, stream: &str) -> Reply {
    Provider::start(api).await.replay(stream, 7).await.0.unwrap()
}

async fn chat_reply(fragments: impl IntoIterator<Item = Value>, finish: &str) -> Reply {
    reply("chat", &(sse(&fragments.into_iter().map(fragment).collect::<Vec<_>>()) + &chat_end(finish))).await
}

fn calls(reply: &Reply) -> Vec<[&str; 3]> {
    reply.calls().map(|call| [&*call.id, &call.name, &call.arguments]).collect()
}

/// The next request, made from the reply as it comes back out of a journal.
async fn sent_after_resume(api: &str, reply: &Reply) -> Value {
    let reply: Reply = serde_json::from_str(&serde_json::to_string(reply).unwrap()).unwrap();
    let results =
        reply.calls().map(|call| ToolResult { call_id: call.id.clone(), text: "ok".into(), is_error: false });
    let results = Message::Results(results.collect());
    Provider::start(api).await.sent(api, request(&[Message::Assistant(reply.blocks), results])).await
}

#[tokio::test]
async fn two_calls_with_one_index_and_different_ids_are_two_calls() {
    let fragments = [
        json!({"index": 0, "id": "a", "function": function("read_file", "{\"path\":")}),
        json!({"index": 0, "function": {"arguments": "\"a\"}"}}),
        json!({"index": 0, "id": "b", "function": function("read_file", "{\"path\":")}),
        json!({"index": 0, "id": "", "function": {"arguments": "\"b\"}"}}),
    ];
    let reply = chat_reply(fragments, "tool_calls").await;
    assert_eq!(calls(&reply), [["a", "read_file", r#"{"path":"a"}"#], ["b", "read_file", r#"{"path":"b"}"#]]);
}

#[tokio::test]
async fn calls_with_missing_or_repeated_ids_get_their_own() {
    let unnumbered =
        [json!({"function": function("x", "{}")}), json!({"id": "", "function": function("y", "{}")})];
    assert_eq!(
        calls(&chat_reply(unnumbered, "stop").await),
        [["call_1_0", "x", "{}"], ["call_1_1", "y", "{}"]]
    );

    let repeated = [0, 1].map(|index| json!({"index": index, "id": "same", "function": function("x", "{}")}));
    assert_eq!(calls(&chat_reply(repeated, "stop").await), [["same", "x", "{}"], ["call_1_1", "x", "{}"]]);
}

#[tokio::test]
async fn empty_arguments_mean_none_unless_the_limit_cut_them() {
    let empty = || [json!({"index": 0, "id": "a", "function": function("list_files", "")})];
    assert_eq!(calls(&chat_reply(empty(), "tool_calls").await), [["a", "list_files", "{}"]]);
    assert_eq!(calls(&chat_reply(empty(), "length").await), [["a", "list_files", "{"]]);
}

#[tokio::test]
async fn a_cut_call_is_kept_as_it_came_and_goes_back_as_valid_json() {
    let cut = r#"{"path":"app/page.tsx","content":"export def"#;
    for (reason, finish) in [("tool_calls", Finish::Complete), ("length", Finish::Length)] {
        let reply =
            chat_reply([json!({"index": 0, "id": "a", "function": function("write", cut)})], reason).await;
        assert_eq!((reply.finish, calls(&reply)), (finish, vec![["a", "write", cut]]));

        let chat = sent_after_resume("chat", &reply).await;
        assert_eq!(chat["messages"][1]["tool_calls"][0]["function"]["arguments"], "{}");
        assert_eq!(sent_after_resume("responses", &reply).await["input"][0]["arguments"], "{}");
        assert_eq!(
            sent_after_resume("anthropic", &reply).await["messages"][0]["content"][0]["input"],
            json!({})
        );
    }
}

#[tokio::test]
async fn a_refusal_has_no_calls_to_run() {
    let reply = chat_reply([json!({"id": "a", "function": function("x", "{}")})], "content_filter").await;
    assert_eq!((reply.finish, reply.calls().count()), (Finish::Refusal, 0));
}

#[tokio::test]
async fn a_signature_in_a_fragment_of_its_own_goes_back_on_its_call() {
    let signature = json!({"google": {"thought_signature": "c2lnbmVk+/=="}});
    let fragments = [
        json!({"id": "a", "type": "function", "function": function("x", "{}")}),
        json!({"extra_content": signature}),
        json!({"id": "b", "type": "function", "function": function("y", "{}")}),
    ];
    let sent = sent_after_resume("chat", &chat_reply(fragments, "stop").await).await;
    let expected = json!([
        {"type": "function", "id": "a", "function": function("x", "{}"), "extra_content": signature},
        {"type": "function", "id": "b", "function": function("y", "{}")},
    ]);
    assert_eq!(sent["messages"][1]["tool_calls"], expected);
}

#[tokio::test]
async fn streamed_reasoning_details_are_merged_and_go_back() {
    let piece = |detail: Value| json!({"choices": [{"delta": {"reasoning_details": [detail]}}]});
    let events = [
        piece(json!({"type": "reasoning.text", "index": 0, "text": "Read ", "signature": null})),
        piece(json!({"type": "reasoning.text", "index": 0, "text": "first."})),
        piece(json!({"type": "reasoning.text", "index": 0, "signature": "sig"})),
        piece(json!({"type": "reasoning.encrypted", "index": 0, "data": "blob"})),
        fragment(json!({"id": "a", "function": function("x", "{}")})),
    ];
    let sent =
        sent_after_resume("chat", &reply("chat", &(sse(&events) + &chat_end("tool_calls"))).await).await;
    let expected = json!([
        {"type": "reasoning.text", "index": 0, "text": "Read first.", "signature": "sig"},
        {"type": "reasoning.encrypted", "index": 0, "data": "blob"},
    ]);
    assert_eq!(sent["messages"][1]["reasoning_details"], expected);
}

#[tokio::test]
async fn empty_and_redacted_thinking_go_back_in_order() {
    let start = |index: u32, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let call = json!({"type": "tool_use", "id": "a", "name": "x", "input": {}});
    let events = [
        start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "sig"}}),
        start(1, json!({"type": "redacted_thinking", "data": "blob"})),
        start(2, call.clone()),
        json!({"type": "message_stop"}),
    ];
    let sent = sent_after_resume("anthropic", &reply("anthropic", &sse(&events)).await).await;
    let expected = json!([
        {"type": "thinking", "thinking": "", "signature": "sig"},
        {"type": "redacted_thinking", "data": "blob"},
        call,
    ]);
    assert_eq!(sent["messages"][0]["content"], expected);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn interleaved_calls_survive_any_split(texts in prop::collection::vec(".{0,30}", 1..4), size in 1..9usize) {
        let written: Vec<String> = texts.iter().map(|text| json!({"content": text}).to_string()).collect();
        let mut fragments = Vec::new();
        for (index, arguments) in written.iter().enumerate() {
            fragments.push((0, json!({"index": index, "id": format!("id{index}"), "function": function("x", "")})));
            for (round, piece) in arguments.chars().collect::<Vec<_>>().chunks(size).enumerate() {
                fragments.push((round + 1, json!({"index": index, "function": {"arguments": String::from_iter(piece)}})));
            }
        }
        fragments.sort_by_key(|(round, _)| *round);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let reply = runtime.block_on(chat_reply(fragments.into_iter().map(|(_, call)| call), "tool_calls"));
        prop_assert_eq!(reply.calls().map(|call| call.arguments.clone()).collect::<Vec<_>>(), written);
    }
}
