use serde::Serialize;
use serde_json::{Value, value::RawValue};
use shopwright_protocol::{Block, Message, Resent};

use crate::{
    settings::Provider,
    wire::{Call, EPHEMERAL, Tagged, is_blank, replayed_arguments},
};

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    stream: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<Cacheable<'a>>,
    messages: Vec<Turn<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<OutputConfig<'a>>,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a Resent<Value>,
    /// Without it a long file arrives all at once, after a silence that looks like a stall.
    #[serde(skip_serializing_if = "Option::is_none")]
    eager_input_streaming: Option<bool>,
}

#[derive(Serialize)]
struct OutputConfig<'a> {
    format: Format<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "json_schema")]
struct Format<'a> {
    schema: &'a Value,
}

#[derive(Serialize)]
struct Turn<'a> {
    role: &'static str,
    content: Vec<Cacheable<'a>>,
}

#[derive(Serialize)]
struct Cacheable<'a> {
    #[serde(flatten)]
    content: Content<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<Tagged>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content<'a> {
    Text { text: &'a str },
    Image { source: Source<'a> },
    Thinking { thinking: &'a str, signature: &'a str },
    RedactedThinking { data: &'a str },
    ToolUse { id: &'a str, name: &'a str, input: &'a RawValue },
    ToolResult { tool_use_id: &'a str, content: &'a Resent<String>, is_error: bool },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct Source<'a> {
    media_type: &'a str,
    data: &'a str,
}

pub(crate) fn encode(call: &Call<'_>, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let mut system = cacheable(text(call.request.system));
    let mut messages: Vec<Turn<'_>> = call.messages().map(turn).collect();
    // A one-off answer would pay for a cache that nothing reads.
    if call.schema.is_none() {
        // The mark on the newest user turn writes the cache. The one before it finds the last call's entry,
        // however many blocks have come since.
        let newest = messages.iter_mut().rev().filter(|turn| turn.role == "user").take(2);
        for content in newest.map(|turn| &mut turn.content).chain([&mut system]) {
            if let Some(last) = content.last_mut() {
                last.cache_control = Some(EPHEMERAL);
            }
        }
    }
    let tools = call.request.tools.iter().map(|tool| Tool {
        name: &tool.name,
        description: &tool.description,
        input_schema: &tool.parameters,
        eager_input_streaming: (call.model.endpoint.provider == Provider::Anthropic).then_some(true),
    });
    let body = Body {
        model: &call.model.id,
        max_tokens: call.max_output(),
        stream: true,
        tools: tools.collect(),
        system,
        messages,
        output_config: call
            .schema
            .map(|schema| OutputConfig { format: Format { schema }, effort: call.effort() }),
    };
    serde_json::to_writer(out, &body)
}

fn turn(message: &Message) -> Turn<'_> {
    match message {
        Message::User { text: words, images } => {
            let images = images.iter().map(|image| Content::Image {
                source: Source { media_type: &image.media_type, data: &image.base64 },
            });
            Turn { role: "user", content: cacheable(images.chain(text(words))) }
        }
        Message::Assistant(blocks) => {
            Turn { role: "assistant", content: cacheable(blocks.iter().filter_map(block)) }
        }
        Message::Results(results) => {
            let results = results.iter().map(|result| Content::ToolResult {
                tool_use_id: &result.call_id,
                content: &result.text,
                is_error: result.is_error,
            });
            Turn { role: "user", content: cacheable(results) }
        }
    }
}

fn block(block: &Block) -> Option<Content<'_>> {
    match block {
        Block::Text { text: words, .. } => text(words),
        Block::Call(call) => {
            Some(Content::ToolUse { id: &call.id, name: &call.name, input: replayed_arguments(call) })
        }
        // Reasoning that was cut before its signature cannot go back.
        Block::Reasoning { text, native } => {
            let native = native.as_ref()?;
            let signed =
                native["signature"].as_str().map(|signature| Content::Thinking { thinking: text, signature });
            signed.or_else(|| Some(Content::RedactedThinking { data: native["redacted"].as_str()? }))
        }
    }
}

fn text(text: &str) -> Option<Content<'_>> {
    (!is_blank(text)).then_some(Content::Text { text })
}

fn cacheable<'a>(content: impl IntoIterator<Item = Content<'a>>) -> Vec<Cacheable<'a>> {
    content.into_iter().map(|content| Cacheable { content, cache_control: None }).collect()
}
