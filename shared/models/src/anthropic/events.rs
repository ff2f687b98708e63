use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::{Finish, Usage};

use crate::{
    draft::{Draft, Kind},
    failure::Fault,
    wire::{Flow, Text, extend_field},
};

/// Every event in one flat shape, which serde reads in a single pass; a tagged enum would be buffered.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    r#type: Text<'a>,
    index: Option<u32>,
    delta: Piece<'a>,
    content_block: Option<Box<Piece<'a>>>,
    message: Option<Start>,
    usage: Option<Counts>,
    error: Value,
}

/// The start of a block, a delta to one, or the delta to the whole message.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Piece<'a> {
    r#type: Text<'a>,
    text: Text<'a>,
    thinking: Text<'a>,
    signature: Text<'a>,
    data: Text<'a>,
    id: Text<'a>,
    name: Text<'a>,
    partial_json: Text<'a>,
    stop_reason: Text<'a>,
}

#[derive(Deserialize)]
struct Start {
    usage: Option<Counts>,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

pub(crate) fn decode(data: &str, draft: &mut Draft<'_>) -> Result<Flow, Fault> {
    let event: Event<'_> = serde_json::from_str(data)?;
    if let Some(counts) = event.usage.or(event.message.and_then(|start| start.usage)) {
        draft.reported = counts.over(draft.reported);
    }
    match &*event.r#type {
        "content_block_delta" => apply(&event.delta, event.index, draft),
        "content_block_start" => apply(&event.content_block.unwrap_or_default(), event.index, draft),
        "message_delta" => {
            draft.finish = match &*event.delta.stop_reason {
                "" => draft.finish,
                "max_tokens" | "model_context_window_exceeded" => Some(Finish::Length),
                "refusal" => Some(Finish::Refusal),
                "schema_enforcement_failed" => {
                    return Err(Fault::Reported(json!("the model's output did not follow its schema")));
                }
                _ => Some(Finish::Complete),
            };
        }
        "message_stop" => return Ok(Flow::End),
        "error" => return Err(Fault::Reported(event.error)),
        _ => {}
    }
    Ok(Flow::More)
}

fn apply(piece: &Piece<'_>, index: Option<u32>, draft: &mut Draft<'_>) {
    match &*piece.r#type {
        "text" | "text_delta" => draft.write(Kind::Text, index, &piece.text),
        "thinking" | "thinking_delta" | "signature_delta" => {
            let at = draft.find_or_open(Kind::Reasoning, index);
            draft.append(at, &piece.thinking);
            if !piece.signature.is_empty() {
                extend_field(&mut draft.parts[at].native, "signature", &piece.signature);
            }
        }
        "redacted_thinking" => {
            let at = draft.open(Kind::Reasoning, index);
            extend_field(&mut draft.parts[at].native, "redacted", &piece.data);
        }
        "tool_use" => {
            draft.open_call(index, &piece.id, &piece.name);
        }
        "input_json_delta" => {
            if let Some(at) = draft.find(Kind::Call, index) {
                draft.append(at, &piece.partial_json);
            }
        }
        _ => {}
    }
}

impl Counts {
    /// Counts are running totals, so each one that is present replaces the earlier one. Unlike ours,
    /// this protocol's input leaves out the cached tokens.
    fn over(self, earlier: Usage) -> Usage {
        let earlier_uncached =
            earlier.input.saturating_sub(earlier.cached.saturating_add(earlier.cache_written));
        let cached = self.cache_read_input_tokens.unwrap_or(earlier.cached);
        let cache_written = self.cache_creation_input_tokens.unwrap_or(earlier.cache_written);
        let input = self
            .input_tokens
            .unwrap_or(earlier_uncached)
            .saturating_add(cached)
            .saturating_add(cache_written);
        Usage { input, cached, cache_written, output: self.output_tokens.unwrap_or(earlier.output) }
    }
}
