//! What is sent, and what it is reckoned to cost.

use serde_json::{Value, json};
use shopwright_models::Request;
use shopwright_protocol::{Block, Image, Message, ToolCall, ToolResult, ToolSpec, Usage};

use crate::provider::{APIS, KEY, Provider, hello, request, sse};

async fn sent(api: &str) -> Value {
    let call = ToolCall {
        id: "c1".into(),
        name: "read_file".into(),
        arguments: r#"{"path":"a"}"#.into(),
        native: None,
    };
    let image = Image { media_type: "image/png".into(), base64: "AAAA".into() };
    let messages = [
        Message::user("Earlier"),
        Message::assistant(" "),
        Message::User { text: "Like this".into(), images: vec![image] },
        Message::Assistant(vec![
            Block::Reasoning { text: "unsigned".into(), native: None },
            Block::Text { text: "Reading.".into(), native: None },
            Block::Call(call),
        ]),
        Message::Results(vec![ToolResult {
            call_id: "c1".into(),
            text: "No such file".into(),
            is_error: true,
        }]),
    ];
    let tools = [ToolSpec {
        name: "read_file".into(),
        description: "Reads.".into(),
        parameters: json!({"type": "object"}).into(),
    }];
    Provider::start(api).await.sent(api, Request { tools: &tools, ..request(&messages) }).await
}

#[tokio::test]
async fn an_anthropic_request_marks_what_to_cache() {
    let cache = json!({"type": "ephemeral"});
    let expected = json!({
        "model": "default", "max_tokens": 1000, "stream": true,
        "tools": [{"name": "read_file", "description": "Reads.", "input_schema": {"type": "object"}}],
        "system": [{"type": "text", "text": "You build shops.", "cache_control": cache}],
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": "Earlier"}]},
            {"role": "user", "content": [
                {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
                {"type": "text", "text": "Like this", "cache_control": cache}]},
            {"role": "assistant", "content": [
                {"type": "text", "text": "Reading."},
                {"type": "tool_use", "id": "c1", "name": "read_file", "input": {"path": "a"}}]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "c1", "content": "No such file", "is_error": true,
                 "cache_control": cache}]},
        ],
    });
    assert_eq!(sent("anthropic").await, expected);
}

#[tokio::test]
async fn a_responses_request_stores_nothing() {
    let expected = json!({
        "model": "default", "stream": true, "store": false, "max_output_tokens": 1000,
        "include": ["reasoning.encrypted_content"], "prompt_cache_key": "run-1", "instructions": "You build shops.",
        "tools": [{"type": "function", "name": "read_file", "description": "Reads.", "parameters": {"type": "object"},
                   "strict": false}],
        "input": [
            {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Earlier"}]},
            {"type": "message", "role": "user", "content": [
                {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "auto"},
                {"type": "input_text", "text": "Like this"}]},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Reading."}]},
            {"type": "function_call", "call_id": "c1", "name": "read_file", "arguments": "{\"path\":\"a\"}"},
            {"type": "function_call_output", "call_id": "c1", "output": "Error: No such file"},
        ],
    });
    assert_eq!(sent("responses").await, expected);
}

#[tokio::test]
async fn a_chat_request_asks_for_usage() {
    let expected = json!({
        "model": "default", "stream": true, "stream_options": {"include_usage": true}, "max_completion_tokens": 1000,
        "tools": [{"type": "function",
                   "function": {"name": "read_file", "description": "Reads.", "parameters": {"type": "object"}}}],
        "messages": [
            {"role": "system", "content": "You build shops."},
            {"role": "user", "content": "Earlier"},
            {"role": "user", "content": [
                {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
                {"type": "text", "text": "Like this"}]},
            {"role": "assistant", "content": "Reading.", "tool_calls": [
                {"type": "function", "id": "c1", "function": {"name": "read_file", "arguments": "{\"path\":\"a\"}"}}]},
            {"role": "tool", "tool_call_id": "c1", "content": "Error: No such file"},
        ],
    });
    assert_eq!(sent("chat").await, expected);
}

#[tokio::test]
async fn each_protocol_has_its_route_and_its_place_for_a_schema() {
    let schema = json!({"type": "object"});
    let routes = ["/v1/messages", "/v1/responses", "/v1/chat/completions"];
    let places =
        ["/output_config/format/schema", "/text/format/schema", "/response_format/json_schema/schema"];
    for ((api, route), place) in APIS.into_iter().zip(routes).zip(places) {
        let provider = Provider::start(api).await;
        let messages = [Message::user("Hi")];
        let serve = async {
            let exchange = provider.accept().await;
            assert!(exchange.head.starts_with(&format!("POST {route} ")) && exchange.head.contains(KEY));
            let (start, end) = hello(api);
            exchange.stream(&(start + &end), usize::MAX).await
        };
        let (reply, body) = tokio::join!(provider.model.answer_json(request(&messages), &schema), serve);
        assert_eq!((&*reply.unwrap().text(), body.pointer(place)), ("Hello", Some(&schema)));
    }
}

#[tokio::test]
async fn cached_tokens_cost_the_same_however_they_are_reported() {
    let details = json!({"cached_tokens": 600, "cache_write_tokens": 300});
    let reports = [
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"input_tokens": 100,
            "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300, "output_tokens": 50}}),
        json!({"type": "response.completed", "response": {"usage":
            {"input_tokens": 1000, "input_tokens_details": details, "output_tokens": 50}}}),
        json!({"choices": [], "usage": {"prompt_tokens": 1000, "prompt_tokens_details": details, "completion_tokens": 50}}),
    ];
    for (api, report) in APIS.into_iter().zip(reports) {
        let (start, end) = hello(api);
        let reply = Provider::start(api).await.replay(&(start + &sse(&[report]) + &end), 99).await.0.unwrap();
        assert_eq!(reply.usage, Usage { input: 1000, cached: 600, cache_written: 300, output: 50 }, "{api}");
        assert_eq!(reply.cost_micros, 100 * 2 + 600 + 300 * 3 + 50 * 10);
    }
}

#[tokio::test]
async fn usage_that_never_arrives_is_estimated() {
    for api in APIS {
        let (start, end) = hello(api);
        let reply = Provider::start(api).await.replay(&(start + &end), 99).await.0.unwrap();
        assert_eq!((reply.usage.input, reply.usage.output, reply.cost_micros), (5, 2, 30), "{api}");
    }
}
