use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Map, Value, json};
use shopwright_protocol::{Block, Message, Resent};

use super::{REASONING_CONTENT, REASONING_DETAILS};
use crate::{
    settings::Provider,
    wire::{Call, DataUrl, EPHEMERAL, Tagged, flagged_text, replayed_arguments},
};

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    stream: bool,
    stream_options: StreamOptions,
    max_completion_tokens: u32,
    /// Claude caches only on request, which OpenRouter passes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<Tagged>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<Turn<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'static str>,
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    function: Definition<'a>,
}

#[derive(Serialize)]
struct Definition<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Resent<Value>,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Turn<'a> {
    System { content: &'a str },
    User { content: Content<'a> },
    Assistant(Assistant<'a>),
    Tool { tool_call_id: &'a str, content: Cow<'a, Resent<String>> },
}

#[derive(Default, Serialize)]
struct Assistant<'a> {
    content: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<&'a Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<ToolCall<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(&'a str),
    Parts(Vec<Part<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    Text { text: &'a str },
    ImageUrl { image_url: ImageUrl<'a> },
}

#[derive(Serialize)]
struct ImageUrl<'a> {
    url: DataUrl<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct ToolCall<'a> {
    id: &'a str,
    function: Function<'a>,
    #[serde(flatten)]
    native: Option<&'a Map<String, Value>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: &'a str,
}

pub(crate) fn encode(call: &Call<'_>, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let mut messages = vec![Turn::System { content: call.request.system }];
    for message in call.messages() {
        match message {
            Message::User { text, images } if images.is_empty() => {
                messages.push(Turn::User { content: Content::Text(text) });
            }
            Message::User { text, images } => {
                let images =
                    images.iter().map(|image| Part::ImageUrl { image_url: ImageUrl { url: DataUrl(image) } });
                messages.push(Turn::User {
                    content: Content::Parts(images.chain([Part::Text { text }]).collect()),
                });
            }
            Message::Assistant(blocks) => messages.push(Turn::Assistant(assistant(blocks))),
            Message::Results(results) => {
                messages.extend(results.iter().map(|result| Turn::Tool {
                    tool_call_id: &result.call_id,
                    content: flagged_text(result),
                }))
            }
        }
    }
    let tools = call.request.tools.iter().map(|tool| Tool {
        function: Definition {
            name: &tool.name,
            description: &tool.description,
            parameters: &tool.parameters,
        },
    });
    let format = |schema| json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
    let is_routed_claude =
        call.model.endpoint.provider == Provider::OpenRouter && call.model.id.starts_with("anthropic/");
    let body = Body {
        model: &call.model.id,
        stream: true,
        stream_options: StreamOptions { include_usage: true },
        max_completion_tokens: call.max_output(),
        cache_control: (is_routed_claude && call.schema.is_none()).then_some(EPHEMERAL),
        tools: tools.collect(),
        messages,
        response_format: call.schema.map(format),
        reasoning_effort: call.effort(),
    };
    serde_json::to_writer(out, &body)
}

fn assistant(blocks: &[Block]) -> Assistant<'_> {
    let mut turn = Assistant::default();
    for block in blocks {
        match block {
            Block::Text { text, .. } => *turn.content.get_or_insert_default() += text.as_str(),
            Block::Reasoning { native: None, .. } => {}
            Block::Reasoning { text, native: Some(native) } => {
                turn.reasoning_details = native.get(REASONING_DETAILS);
                turn.reasoning_content = native.get(REASONING_CONTENT).map(|_| text.as_str());
            }
            Block::Call(call) => turn.tool_calls.push(ToolCall {
                id: &call.id,
                function: Function { name: &call.name, arguments: replayed_arguments(call).get() },
                native: call.native.as_ref().and_then(Value::as_object),
            }),
        }
    }
    turn
}
