//! One model at one endpoint.

use std::sync::Arc;

use serde_json::Value;
use shopwright_protocol::{Block, Context, Message, ModelFailure, Price, Reply, ToolSpec, Usage};

use crate::{
    anthropic, chat,
    draft::Draft,
    endpoint::{Api, Endpoint},
    responses,
    wire::{BYTES_PER_TOKEN, Call, Decode},
};

/// What providers charge for an image of the size that we send, roughly.
const TOKENS_PER_IMAGE: u64 = 1600;

#[derive(Clone, Debug)]
pub struct Model {
    pub id: String,
    pub price: Price,
    /// The most output tokens that one call may ask for.
    pub max_output: u32,
    /// Whether the model is known to accept a reasoning effort.
    pub(crate) takes_effort: bool,
    pub(crate) endpoint: Arc<Endpoint>,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub messages: &'a [Message],
    pub max_output: u32,
    /// Calls that share a prefix should share this, so that they reach the same cache.
    pub cache_key: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delta<'a> {
    Text(&'a str),
    Reasoning(&'a str),
    CallStarted { id: &'a str, name: &'a str },
}

pub(crate) type OnDelta<'a> = &'a mut (dyn FnMut(Delta<'_>) + Send);

impl Model {
    /// Streams one response.
    pub async fn stream(&self, request: Request<'_>, on_delta: OnDelta<'_>) -> Result<Reply, ModelFailure> {
        self.call(request, None, on_delta).await
    }

    /// Asks for a quick answer, with little reasoning, whose text is JSON that follows `schema`.
    pub async fn answer_json(&self, request: Request<'_>, schema: &Value) -> Result<Reply, ModelFailure> {
        self.call(request, Some(schema), &mut |_| {}).await
    }

    async fn call(
        &self,
        request: Request<'_>,
        schema: Option<&Value>,
        on_delta: OnDelta<'_>,
    ) -> Result<Reply, ModelFailure> {
        let call = Call { model: self, request, schema };
        let endpoint = &self.endpoint;
        let mut draft = Draft::new(request.messages.len(), on_delta);
        let text_bytes = request.text_bytes();
        // Room for escapes and framing, so that a large body is not copied as it grows.
        let mut body = Vec::with_capacity(text_bytes + text_bytes / 4 + 1024 * request.tools.len() + 1024);
        let (encoded, decode): (_, Decode) = match endpoint.api {
            Api::Anthropic => (anthropic::encode(&call, &mut body), anthropic::decode),
            Api::Responses => (responses::encode(&call, &mut body), responses::decode),
            Api::Chat => (chat::encode(&call, &mut body), chat::decode),
        };
        let outcome = match encoded.context("encoding a model request") {
            Ok(()) => endpoint.exchange(body, decode, &mut draft).await,
            Err(error) => Err(error),
        };
        match outcome {
            Ok(finish) => {
                let usage = draft.usage(|| request.estimated_tokens());
                let billed = draft.billed_micros.filter(|_| endpoint.provider.reports_cost());
                let cost_micros = billed.unwrap_or_else(|| self.price.cost(usage));
                Ok(Reply { blocks: draft.into_blocks(finish), finish, usage, cost_micros })
            }
            Err(error) if draft.is_untouched() => Err(ModelFailure { error, usage: Usage::default() }),
            Err(error) => Err(ModelFailure { error, usage: draft.usage(|| request.estimated_tokens()) }),
        }
    }
}

impl Request<'_> {
    /// The input tokens of this request, for when the provider does not count them.
    pub fn estimated_tokens(&self) -> u64 {
        let schemas: usize = self.tools.iter().map(|tool| tool.parameters.json().get().len()).sum();
        let images = self.messages.iter().map(|message| match message {
            Message::User { images, .. } => images.len() as u64,
            _ => 0,
        });
        ((self.text_bytes() + schemas) as u64).div_ceil(BYTES_PER_TOKEN)
            + images.sum::<u64>() * TOKENS_PER_IMAGE
    }

    fn text_bytes(&self) -> usize {
        let block = |block: &Block| match block {
            Block::Text { text, .. } | Block::Reasoning { text, .. } => text.len(),
            Block::Call(call) => call.name.len() + call.arguments.len(),
        };
        let messages = self.messages.iter().map(|message| match message {
            Message::User { text, .. } => text.len(),
            Message::Assistant(blocks) => blocks.iter().map(block).sum(),
            Message::Results(results) => results.iter().map(|result| result.text.len()).sum(),
        });
        let tools = self.tools.iter().map(|tool| tool.name.len() + tool.description.len());
        self.system.len() + tools.chain(messages).sum::<usize>()
    }
}
