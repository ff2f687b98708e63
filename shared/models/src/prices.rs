//! What models cost, from a table that `data/update-prices.py` makes.

use shopwright_protocol::{Price, Rates};

const TABLE: &str = include_str!("../data/prices.tsv");

/// The listed price of a model, whose id may end in the date of its snapshot.
pub(crate) fn listed(id: &str) -> Option<Price> {
    let is_dated = |name: &str| {
        let date = id.strip_prefix(name).and_then(|rest| rest.strip_prefix("-20"));
        date.is_some_and(|date| date.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'))
    };
    let (_, columns) =
        rows().find(|(name, _)| *name == id).or_else(|| rows().find(|(name, _)| is_dated(name)))?;
    parse_price(columns)
}

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}

fn parse_price(columns: &str) -> Option<Price> {
    let mut columns = columns.split('\t');
    let rates = parse_rates(columns.next()?)?;
    let above = match columns.next() {
        Some(threshold) => Some((threshold.parse().ok()?, parse_rates(columns.next()?)?)),
        None => None,
    };
    Some(Price { rates, above })
}

/// Reads `input,output[,cache_read[,cache_write]]` in dollars per million tokens.
pub(crate) fn parse_rates(typed: &str) -> Option<Rates> {
    let micros = |number: &str| {
        let dollars: f64 = number.trim().trim_start_matches('$').parse().ok()?;
        (0.0..1e6).contains(&dollars).then(|| (dollars * 1e6).round() as u64)
    };
    let (input, output, cache_read, cache_write) =
        match typed.split(',').map(micros).collect::<Option<Vec<_>>>()?[..] {
            [input, output] => (input, output, input, input),
            [input, output, cache_read] => (input, output, cache_read, input),
            [input, output, cache_read, cache_write] => (input, output, cache_read, cache_write),
            _ => return None,
        };
    Some(Rates { input, output, cache_read, cache_write })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_a_price() {
        assert!(rows().count() > 50);
        for (id, _) in rows() {
            assert!(listed(id).is_some_and(|price| price.rates.output > 0), "{id}");
        }
    }

    #[test]
    fn a_snapshot_costs_what_its_model_does_but_a_lookalike_is_unknown() {
        assert!(listed("claude-haiku-5-5").unwrap().above.is_some());
        assert_eq!(listed("claude-haiku-5-5-20261001"), listed("claude-haiku-5-5"));
        assert_eq!(listed("claude-haiku-5-5-turbo"), None);
    }
}
