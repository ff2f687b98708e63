use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};
use shopwright_protocol::{Block, Message, Resent, text};

use crate::wire::{Call, DataUrl, flagged_text, is_blank, replayed_arguments};

const MIN_OUTPUT_TOKENS: u32 = 16;
const MAX_CACHE_KEY_BYTES: usize = 64;

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    stream: bool,
    store: bool,
    max_output_tokens: u32,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    include: &'a [&'a str],
    #[serde(skip_serializing_if = "str::is_empty")]
    prompt_cache_key: &'a str,
    instructions: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    input: Vec<Item<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Value>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Resent<Value>,
    /// Strict schemas cannot have optional arguments.
    strict: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item<'a> {
    Message {
        role: &'static str,
        content: Vec<Content<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        phase: Option<&'a Value>,
    },
    FunctionCall {
        call_id: &'a str,
        name: &'a str,
        arguments: &'a str,
    },
    FunctionCallOutput {
        call_id: &'a str,
        output: Cow<'a, Resent<String>>,
    },
    #[serde(untagged)]
    Reasoning(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content<'a> {
    InputText { text: &'a str },
    InputImage { image_url: DataUrl<'a>, detail: &'static str },
    OutputText { text: &'a str },
}

pub(crate) fn encode(call: &Call<'_>, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let mut input = Vec::new();
    for message in call.messages() {
        match message {
            Message::User { text, images } => {
                let images = images
                    .iter()
                    .map(|image| Content::InputImage { image_url: DataUrl(image), detail: "auto" });
                let content = images.chain([Content::InputText { text }]).collect();
                input.push(Item::Message { role: "user", content, phase: None });
            }
            Message::Assistant(blocks) => {
                // Reasoning is refused unless the item that it led to follows it.
                let led_somewhere =
                    blocks.iter().rposition(|block| !matches!(block, Block::Reasoning { .. }));
                input.extend(blocks[..led_somewhere.map_or(0, |last| last + 1)].iter().filter_map(item));
            }
            Message::Results(results) => input.extend(results.iter().map(|result| {
                Item::FunctionCallOutput { call_id: &result.call_id, output: flagged_text(result) }
            })),
        }
    }
    let tools = call.request.tools.iter().map(|tool| Tool {
        name: &tool.name,
        description: &tool.description,
        parameters: &tool.parameters,
        strict: false,
    });
    let format = |schema| json!({"format": {"type": "json_schema", "name": "answer", "strict": true, "schema": schema}});
    let reasons = !call.model.id.starts_with("gpt-4");
    let body = Body {
        model: &call.model.id,
        stream: true,
        store: false,
        max_output_tokens: call.max_output().max(MIN_OUTPUT_TOKENS),
        include: if reasons { &["reasoning.encrypted_content"] } else { &[] },
        prompt_cache_key: text::tail(call.request.cache_key, MAX_CACHE_KEY_BYTES),
        instructions: call.request.system,
        tools: tools.collect(),
        input,
        text: call.schema.map(format),
        reasoning: call.effort().map(|effort| json!({"effort": effort})),
    };
    serde_json::to_writer(out, &body)
}

fn item(block: &Block) -> Option<Item<'_>> {
    match block {
        Block::Text { text, .. } if is_blank(text) => None,
        Block::Text { text, native } => Some(Item::Message {
            role: "assistant",
            content: vec![Content::OutputText { text }],
            phase: native.as_ref().and_then(|native| native.get("phase")),
        }),
        // With nothing stored on the server, an item without its content could not be looked up.
        Block::Reasoning { native, .. } => {
            native.as_ref().filter(|item| item["encrypted_content"].is_string()).map(Item::Reasoning)
        }
        Block::Call(call) => Some(Item::FunctionCall {
            call_id: &call.id,
            name: &call.name,
            arguments: replayed_arguments(call).get(),
        }),
    }
}
