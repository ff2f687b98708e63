//! Counting a run's tokens and cost, and what they leave for the next call.

use shopwright_protocol::{Block, Message, Price, Reply, Stop, Usage};

use crate::{Brief, Limits, ModelTerms};

/// A turn that adds fewer tokens than this, changes nothing and reads nothing new has got nowhere.
pub(crate) const IDLE_TURN_TOKENS: u64 = 500;
/// A call that may write less than this is not worth its input.
const LEAST_OUTPUT: u64 = 256;
const BYTES_PER_TOKEN: usize = 4;
const TOKENS_PER_IMAGE: u64 = 1600;

pub(crate) fn tokens_in(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64
}

/// The lowest ceiling under which a run can make its first call, with this much to send.
pub fn least_ceiling(price: Price, bytes: usize, images: usize) -> u64 {
    let estimated = tokens_in(bytes) + TOKENS_PER_IMAGE * images as u64;
    let input = Meter { estimated, ..Meter::default() }.input_tokens();
    let usage = Usage { input, output: LEAST_OUTPUT, ..Usage::default() };
    price.cost(usage).max(price.cost(Usage { cache_written: input, ..usage }))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    pub(crate) usage: Usage,
    /// What the providers bill for the replies that the run got.
    pub(crate) earned_micros: u64,
    /// What they bill for calls that broke off. The user never pays for those.
    pub(crate) wasted_micros: u64,
    /// The transcript up to the latest reply, as the provider counted it.
    counted: u64,
    /// What has been added since, by estimate.
    estimated: u64,
}

impl Meter {
    pub(crate) fn add_brief(&mut self, brief: &Brief) {
        let tools =
            brief.tools.iter().map(|tool| tool.description.len() + tool.parameters.json().get().len());
        self.estimated += tokens_in(brief.system.len() + tools.sum::<usize>());
    }

    pub(crate) fn add_message(&mut self, message: &Message) {
        self.estimated += match message {
            Message::User { text, images } => tokens_in(text.len()) + TOKENS_PER_IMAGE * images.len() as u64,
            Message::Assistant(blocks) => tokens_in(blocks.iter().map(block_bytes).sum()),
            Message::Results(results) => tokens_in(results.iter().map(|result| result.text.len()).sum()),
        };
    }

    pub(crate) fn add_reply(&mut self, reply: &Reply) {
        self.usage += reply.usage;
        self.earned_micros += reply.cost_micros;
        self.counted = reply.usage.input + reply.usage.output;
        self.estimated = 0;
    }

    pub(crate) fn add_waste(&mut self, usage: Usage, micros: u64) {
        self.usage += usage;
        self.wasted_micros += micros;
    }

    /// The transcript only grows, so its size counts each token of the run exactly once.
    pub(crate) fn tokens(&self) -> u64 {
        self.counted + self.estimated
    }

    /// The next call's input, erring high: code and other scripts take more tokens than English does.
    pub(crate) fn input_tokens(&self) -> u64 {
        self.counted + self.estimated * 4 / 3
    }

    /// How many bytes of tool results the token budget has room for.
    pub(crate) fn room(&self, limits: &Limits) -> usize {
        token_budget(limits).saturating_sub(self.tokens()) as usize * BYTES_PER_TOKEN
    }

    /// The output limit of the next call, or why there can be none.
    pub(crate) fn allowance(&self, model: &ModelTerms, limits: &Limits) -> Result<u32, Stop> {
        if self.tokens() >= token_budget(limits) {
            return Err(Stop::TokenBudget);
        }
        let affordable = self.affordable_output(model, limits);
        if affordable < LEAST_OUTPUT {
            return Err(Stop::CostCeiling);
        }
        Ok(affordable.min(limits.tokens - self.tokens()).min(model.max_output.into()) as u32)
    }

    /// Assumes the worst of the cache: that the whole input is written to it again.
    fn affordable_output(&self, model: &ModelTerms, limits: &Limits) -> u64 {
        let input = self.input_tokens();
        let rates = model.price.rates_at(input);
        let left = limits.ceiling_micros.saturating_sub(self.earned_micros).saturating_mul(1_000_000);
        match left.checked_sub(input.saturating_mul(rates.input.max(rates.cache_write))) {
            Some(left) => left.checked_div(rates.output).unwrap_or(u64::MAX),
            None => 0,
        }
    }
}

fn token_budget(limits: &Limits) -> u64 {
    limits.tokens / 10 * 9
}

fn block_bytes(block: &Block) -> usize {
    match block {
        Block::Text { text, .. } | Block::Reasoning { text, .. } => text.len(),
        Block::Call(call) => call.arguments.len(),
    }
}
