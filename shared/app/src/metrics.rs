//! What an operator graphs. On AWS these events become CloudWatch metrics, with numbers as values and
//! strings as dimensions. Each combination of dimensions is billed, so none names a user or a project.

use shopwright_protocol::Check;
use tracing::trace;

pub(crate) fn gate_ran(checks: &[Check]) {
    for Check { name, status, ms, .. } in checks {
        trace!(target: "metrics", check = name.to_string(), outcome = status.to_string(), check_ms = ms);
    }
}
