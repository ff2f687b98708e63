use serde::Deserialize;
use serde_json::Value;
use shopwright_protocol::Finish;

use crate::{
    draft::{Draft, Kind},
    failure::Fault,
    wire::{Flow, InputDetails, Text},
};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    r#type: Text<'a>,
    output_index: Option<u32>,
    delta: Text<'a>,
    /// Only at the start and the end of an item, and reasoning goes back exactly as it came.
    item: Value,
    response: Option<Box<Response>>,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response {
    usage: Option<Counts>,
    incomplete_details: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counts {
    input_tokens: u64,
    input_tokens_details: Option<InputDetails>,
    output_tokens: u64,
}

pub(crate) fn decode(data: &str, draft: &mut Draft<'_>) -> Result<Flow, Fault> {
    let event: Event<'_> = serde_json::from_str(data)?;
    let index = event.output_index;
    match &*event.r#type {
        "response.output_text.delta" | "response.refusal.delta" => {
            draft.write(Kind::Text, index, &event.delta)
        }
        "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
            draft.write(Kind::Reasoning, index, &event.delta);
        }
        "response.function_call_arguments.delta" => {
            if let Some(at) = draft.find(Kind::Call, index) {
                draft.append(at, &event.delta);
            }
        }
        "response.output_item.added" => {
            open(&event.item, index, draft);
        }
        "response.output_item.done" => close(event.item, index, draft),
        end @ ("response.completed" | "response.incomplete" | "response.failed") => {
            let response = event.response.unwrap_or_default();
            if let Some(counts) = response.usage {
                draft.report(counts.input_tokens, counts.input_tokens_details, counts.output_tokens);
            }
            draft.finish = Some(match (end, response.incomplete_details["reason"].as_str()) {
                ("response.failed", _) => return Err(Fault::Reported(response.error)),
                (_, Some("content_filter")) => Finish::Refusal,
                ("response.incomplete", _) => Finish::Length,
                _ => Finish::Complete,
            });
            return Ok(Flow::End);
        }
        _ if !event.error.is_null() => return Err(Fault::Reported(event.error)),
        "error" => return Err(Fault::Reported(serde_json::from_str(data)?)),
        _ => {}
    }
    Ok(Flow::More)
}

fn field<'a>(item: &'a Value, name: &str) -> &'a str {
    item[name].as_str().unwrap_or_default()
}

fn kind(item: &Value) -> Option<Kind> {
    match field(item, "type") {
        "message" => Some(Kind::Text),
        "reasoning" => Some(Kind::Reasoning),
        "function_call" => Some(Kind::Call),
        _ => None,
    }
}

fn open(item: &Value, index: Option<u32>, draft: &mut Draft<'_>) -> Option<usize> {
    Some(match kind(item)? {
        Kind::Call => draft.open_call(index, field(item, "call_id"), field(item, "name")),
        kind => draft.open(kind, index),
    })
}

/// The finished item is the truth, whatever its deltas added up to.
fn close(item: Value, index: Option<u32>, draft: &mut Draft<'_>) {
    let Some(kind) = kind(&item) else { return };
    let opened = match (kind, index) {
        // llama.cpp numbers nothing, and closes all of its calls at the end.
        (Kind::Call, None) => {
            draft.parts.iter().rposition(|part| part.kind == kind && part.given_id == field(&item, "call_id"))
        }
        _ => draft.find(kind, index),
    };
    let Some(at) = opened.or_else(|| open(&item, index, draft)) else { return };
    let whole: String = match kind {
        Kind::Call => field(&item, "arguments").into(),
        Kind::Text => {
            let pieces = item["content"].as_array().into_iter().flatten();
            pieces.flat_map(|piece| [field(piece, "text"), field(piece, "refusal")]).collect()
        }
        Kind::Reasoning => String::new(),
    };
    match whole.strip_prefix(&draft.parts[at].text) {
        Some(unsent) => draft.append(at, unsent),
        None if whole.is_empty() => {}
        None => draft.parts[at].text = whole,
    }
    let Value::Object(mut item) = item else { return };
    item.retain(|name, value| kind == Kind::Reasoning || (name == "phase" && !value.is_null()));
    draft.parts[at].native = item;
}
