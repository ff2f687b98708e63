use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value, json};
use shopwright_protocol::Finish;

use super::{REASONING_CONTENT, REASONING_DETAILS};
use crate::{
    draft::{Draft, Kind},
    failure::Fault,
    wire::{Flow, InputDetails, Text, as_object, extend_field},
};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Box<Counts>>,
    error: Option<Box<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Choice<'a> {
    delta: Option<Piece<'a>>,
    finish_reason: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Piece<'a> {
    content: Text<'a>,
    refusal: Text<'a>,
    reasoning: Text<'a>,
    reasoning_content: Text<'a>,
    reasoning_details: Option<Vec<Map<String, Value>>>,
    tool_calls: Option<Vec<Fragment<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Fragment<'a> {
    index: Option<u32>,
    id: Text<'a>,
    #[serde(rename = "type")]
    _type: IgnoredAny,
    function: Option<Function<'a>>,
    /// Whatever else the provider attaches, such as Gemini's signature, it may want back.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Function<'a> {
    name: Text<'a>,
    arguments: Text<'a>,
}

#[derive(Deserialize)]
struct Counts {
    prompt_tokens: Option<u64>,
    prompt_tokens_details: Option<InputDetails>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    #[serde(default)]
    cost: Value,
}

pub(crate) fn decode(data: &str, draft: &mut Draft<'_>) -> Result<Flow, Fault> {
    if data.trim_end() == "[DONE]" {
        return Ok(Flow::End);
    }
    let chunk: Chunk<'_> = serde_json::from_str(data)?;
    if let Some(counts) = chunk.usage {
        let input = counts.prompt_tokens.unwrap_or(0);
        // Some providers count reasoning, which they bill as output, only in the total.
        let output =
            counts.completion_tokens.max(counts.total_tokens.map(|total| total.saturating_sub(input)));
        draft.report(input, counts.prompt_tokens_details, output.unwrap_or(0));
        draft.billed_micros = counts.cost.as_f64().map(|dollars| (dollars * 1e6).round() as u64);
    }
    if let Some(error) = chunk.error {
        return Err(Fault::Reported(*error));
    }
    for choice in chunk.choices.into_iter().flatten() {
        if let Some(piece) = choice.delta {
            apply(piece, draft);
        }
        draft.finish = match &*choice.finish_reason {
            "" => draft.finish,
            "length" | "model_length" => Some(Finish::Length),
            "content_filter" => Some(Finish::Refusal),
            "error" | "insufficient_system_resource" => {
                return Err(Fault::Reported(json!("the answer ended in an error")));
            }
            _ => Some(Finish::Complete),
        };
    }
    Ok(Flow::More)
}

fn apply(piece: Piece<'_>, draft: &mut Draft<'_>) {
    if piece.reasoning_content.is_empty() {
        draft.write(Kind::Reasoning, None, &piece.reasoning);
    } else {
        let at = draft.find_or_open(Kind::Reasoning, None);
        draft.append(at, &piece.reasoning_content);
        draft.parts[at].native.entry(REASONING_CONTENT).or_insert(true.into());
    }
    for detail in piece.reasoning_details.into_iter().flatten() {
        let at = draft.find_or_open(Kind::Reasoning, None);
        if let Value::Array(details) = draft.parts[at].native.entry(REASONING_DETAILS).or_insert(json!([])) {
            merge_detail(details, detail);
        }
    }
    draft.write(Kind::Text, None, &piece.content);
    draft.write(Kind::Text, None, &piece.refusal);
    for fragment in piece.tool_calls.into_iter().flatten() {
        let function = fragment.function.unwrap_or_default();
        let at = continued_call(draft, fragment.index, &fragment.id, &function)
            .unwrap_or_else(|| draft.open_call(fragment.index, &fragment.id, ""));
        draft.name_call(at, &function.name);
        draft.append(at, &function.arguments);
        draft.parts[at].native.extend(fragment.unknown.into_iter().filter(|(_, value)| !value.is_null()));
    }
}

/// The call that a fragment belongs to, unless it starts one. Neither ids nor indexes can be relied on
/// alone: each is left out by some servers and repeated by others.
fn continued_call(draft: &Draft<'_>, index: Option<u32>, id: &str, function: &Function<'_>) -> Option<usize> {
    let at = if id.is_empty() {
        let nameless = function.name.is_empty();
        draft.find(Kind::Call, index).or_else(|| draft.find(Kind::Call, None).filter(|_| nameless))?
    } else {
        draft
            .parts
            .iter()
            .rposition(|part| part.given_id == id && (index.is_none() || part.index == index))?
    };
    let starts_over = !function.name.is_empty()
        && function.arguments.starts_with('{')
        && as_object(&draft.parts[at].text).is_some();
    (!starts_over).then_some(at)
}

/// Text and summaries stream in pieces of one entry, whose signature comes last. Encrypted entries come whole.
fn merge_detail(details: &mut Vec<Value>, piece: Map<String, Value>) {
    let continues = |last: &&mut Map<String, Value>| {
        let is_signed = last.get("signature").and_then(Value::as_str).is_some_and(|text| !text.is_empty());
        !is_signed
            && !piece.contains_key("data")
            && ["type", "index"].iter().all(|name| last.get(*name) == piece.get(*name))
    };
    let Some(last) = details.last_mut().and_then(Value::as_object_mut).filter(continues) else {
        return details.push(piece.into());
    };
    for (name, value) in piece {
        match (name.as_str(), value) {
            (_, Value::Null) => {}
            ("text" | "summary", Value::String(more)) => extend_field(last, &name, &more),
            (_, value) => drop(last.insert(name, value)),
        }
    }
}
