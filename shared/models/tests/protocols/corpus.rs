//! Streams recorded from real providers, read from the folder that `SHOPWRIGHT_CORPUS` names.

use std::{fs, path::PathBuf};

use shopwright_protocol::{Block, Message, ModelFailure, Reply};

use crate::provider::{Provider, request};

/// For each file, each of its responses: finish, blocks (text and reasoning by size), input/cached/output.
const EXPECTED: &[(&str, &str)] = &[
    ("anthropic/clear-thinking.1.jsonl", "Complete signed text:14 69/0/53"),
    ("anthropic/json-other-tool.1.jsonl", "Complete weather:29 843/0/28"),
    ("anthropic/json-tool.1.jsonl", "Complete json:86 849/0/47"),
    ("anthropic/json-tool.2.jsonl", "Complete text:35 json:86 849/0/47"),
    ("anthropic/message-delta-input-tokens.jsonl", "Complete text:4 61/0/2"),
    ("anthropic/refusal.jsonl", "Refusal 18/0/5"),
    ("anthropic/text.jsonl", "Complete text:108 12/0/30"),
    ("anthropic/tool-no-args.jsonl", "Complete text:35 updateIssueList:2 565/0/48"),
    ("chat/alibaba-tool-call.jsonl", "Complete weather:29 295/0/22"),
    ("chat/azure-model-router.jsonl", "Complete text:19 15/0/78"),
    ("chat/deepseek-tool-call.jsonl", "Complete signed weather:29 339/320/83"),
    ("chat/mistral-text.jsonl", "Complete text:38 13/0/8"),
    ("chat/mistral-tool-call.jsonl", "Complete weather:29 124/0/22"),
    ("chat/openai-text.jsonl", "Complete text:1730 16/0/300"),
    ("llama-cpp/anthropic-tool-call.sse", "Complete read_file:29 292/6/38"),
    ("llama-cpp/openai-parallel-tool-calls.sse", "Complete read_file:25 read_file:27 1231/1209/59"),
    ("llama-cpp/openai-tool-call-truncated.sse", "Length generate_store_website:244 1221/0/100"),
    ("llama-cpp/responses-tool-call.sse", "Complete read_file:29 292/291/38"),
    ("responses/error.1.jsonl", "model_no_credit"),
    ("responses/phase.1.jsonl", "Complete text:157 text:1491 7112/3072/463"),
    (
        "responses/reasoning-encrypted-content.1.jsonl",
        "Complete signed calculator:25 134/0/28; Complete calculator:30 221/0/26; \
         Complete calculator:31 260/0/26; Complete text:28 299/0/12",
    ),
];

fn folder() -> Option<PathBuf> {
    let folder = std::env::var_os("SHOPWRIGHT_CORPUS").map(|corpus| PathBuf::from(corpus).join("streams"));
    if folder.is_none() {
        eprintln!("skipped: SHOPWRIGHT_CORPUS is not set");
    }
    folder
}

fn api(name: &str) -> &'static str {
    ["anthropic", "responses"].into_iter().find(|api| name.contains(api)).unwrap_or("chat")
}

/// The responses in a file, framed as they were on the wire.
fn streams(name: &str, recorded: &str) -> Vec<String> {
    if name.ends_with(".sse") {
        return vec![recorded.into()];
    }
    let mut streams: Vec<String> = Vec::new();
    for line in recorded.lines() {
        if streams.is_empty() || line.contains(r#""type":"response.created""#) {
            streams.push(String::new());
        }
        *streams.last_mut().unwrap() += &format!("data: {line}\r\n\r\n");
    }
    streams
}

fn summary(outcome: &Result<Reply, ModelFailure>) -> String {
    let Reply { blocks, finish, usage, .. } = match outcome {
        Ok(reply) => reply,
        Err(failure) => return failure.error.code.clone(),
    };
    let blocks = blocks.iter().map(|block| match block {
        Block::Text { text, .. } => format!("text:{} ", text.len()),
        Block::Reasoning { native, .. } => if native.is_some() { "signed " } else { "reasoning " }.into(),
        Block::Call(call) => format!("{}:{} ", call.name, call.arguments.len()),
    });
    format!("{finish:?} {}{}/{}/{}", blocks.collect::<String>(), usage.input, usage.cached, usage.output)
}

#[tokio::test]
async fn every_recorded_stream_gives_its_result_whole_or_a_byte_at_a_time() {
    let Some(folder) = folder() else { return };
    let files =
        fs::read_dir(&folder).unwrap().flat_map(|entry| fs::read_dir(entry.unwrap().path())).flatten();
    assert_eq!(files.count(), EXPECTED.len(), "a recording has no expectation");
    for (name, expected) in EXPECTED {
        let provider = Provider::start(api(name)).await;
        let mut summaries = Vec::new();
        for stream in streams(name, &fs::read_to_string(folder.join(name)).unwrap()) {
            let whole = provider.replay(&stream, usize::MAX).await;
            assert_eq!(
                provider.replay(&stream, 1).await.0.map_err(|failure| failure.error),
                whole.0.clone().map_err(|failure| failure.error),
                "{name}"
            );
            summaries.push(summary(&whole.0));
        }
        assert_eq!(summaries.join("; "), *expected, "{name}");
    }
}

#[tokio::test]
async fn what_recorded_providers_want_back_goes_back() {
    let Some(folder) = folder() else { return };
    for (name, field) in [
        ("anthropic/clear-thinking.1.jsonl", "signature"),
        ("responses/reasoning-encrypted-content.1.jsonl", "encrypted_content"),
        ("responses/phase.1.jsonl", "phase"),
    ] {
        let stream = streams(name, &fs::read_to_string(folder.join(name)).unwrap()).remove(0);
        let is_final = |line: &&str| line.contains("signature_delta") || line.contains("output_item.done");
        let event = stream.lines().find(is_final).unwrap();
        let value = event.split(&format!(r#""{field}":""#)).nth(1).unwrap().split('"').next().unwrap();

        let provider = Provider::start(api(name)).await;
        let reply = provider.replay(&stream, usize::MAX).await.0.unwrap();
        let sent = provider.sent(api(name), request(&[Message::Assistant(reply.blocks)])).await;
        assert!(sent.to_string().contains(&format!(r#""{field}":"{value}""#)), "{name}: {sent}");
    }
}
