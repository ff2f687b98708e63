//! What an operator graphs. On AWS these events become CloudWatch metrics, with numbers as values and
//! strings as dimensions. Each combination of dimensions is billed, so none names a user or a project.

use shopwright_protocol::{Check, Receipt};
use tracing::trace;

pub(crate) fn gate_ran(checks: &[Check]) {
    for Check { name, status, ms, .. } in checks {
        trace!(target: "metrics", check = name.to_string(), outcome = status.to_string(), check_ms = ms);
    }
}

pub(crate) fn run_ended(Receipt { status, usage, cost_micros, .. }: &Receipt, run_ms: u64) {
    let (input_tokens, cached_tokens, output_tokens) = (usage.input, usage.cached, usage.output);
    trace!(target: "metrics", outcome = status.to_string(), run_ms, input_tokens, cached_tokens, output_tokens, cost_micros);
}
