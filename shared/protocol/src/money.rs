//! Tokens, and what they cost. Money is always a whole number of micro-dollars.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// Every input token, cached or not.
    pub input: u64,
    /// The part of `input` that was read from the provider's cache.
    pub cached: u64,
    /// The part of `input` that was written to the provider's cache.
    #[serde(default)]
    pub cache_written: u64,
    pub output: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input += other.input;
        self.cached += other.cached;
        self.cache_written += other.cache_written;
        self.output += other.output;
    }
}

/// Micro-dollars per million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rates {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    pub rates: Rates,
    /// Dearer rates for a whole call, once its input passes this many tokens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub above: Option<(u64, Rates)>,
}

impl Price {
    pub fn rates_at(&self, input_tokens: u64) -> Rates {
        self.above.filter(|(threshold, _)| input_tokens > *threshold).map_or(self.rates, |(_, rates)| rates)
    }

    /// The cost of one call, rounded up.
    pub fn cost(&self, usage: Usage) -> u64 {
        let rates = self.rates_at(usage.input);
        let uncached = usage.input.saturating_sub(usage.cached.saturating_add(usage.cache_written));
        let millionths = [
            (uncached, rates.input),
            (usage.cached, rates.cache_read),
            (usage.cache_written, rates.cache_write),
            (usage.output, rates.output),
        ]
        .into_iter()
        .fold(0u64, |sum, (tokens, rate)| sum.saturating_add(tokens.saturating_mul(rate)));
        millionths.div_ceil(1_000_000)
    }
}

/// An amount for people to read, with enough digits that a small one is not shown as nothing.
pub fn dollars(micros: u64) -> String {
    let amount = micros as f64 / 1e6;
    if (1..10_000).contains(&micros) {
        format!("${:.4}", amount.max(0.0001))
    } else {
        format!("${amount:.2}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_token_has_its_rate_and_long_calls_their_own() {
        let rates =
            Rates { input: 2_000_000, output: 10_000_000, cache_read: 100_000, cache_write: 2_500_000 };
        let price = Price { rates, above: Some((1000, Rates { output: 20_000_000, ..rates })) };
        let usage = Usage { input: 1000, cached: 600, cache_written: 300, output: 50 };
        assert_eq!(price.cost(usage), 200 + 60 + 750 + 500);
        assert_eq!(price.cost(Usage { input: 1001, ..usage }), 202 + 60 + 750 + 1000);
    }
}
