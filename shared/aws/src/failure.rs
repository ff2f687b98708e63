use std::error::Error as StdError;

use aws_sdk_dynamodb::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use shopwright_protocol::Error;

/// Says that a call failed, after the SDK's own retries. ARNs and request ids go to the log alone,
/// since the error may reach a shop's owner.
pub(crate) fn failure<E>(call: &str, error: &SdkError<E>) -> Error
where
    E: ProvideErrorMetadata + StdError + 'static,
{
    tracing::warn!(call, cause = %DisplayErrorContext(error), "an AWS call failed");
    let code = error.code().unwrap_or("no answer");
    let status = error.raw_response().map(|response| response.status().as_u16());
    let is_busy = ["Throttl", "LimitExceeded", "ThroughputExceeded", "Transaction"];
    if matches!(status, Some(400..=428)) && !is_busy.iter().any(|word| code.contains(word)) {
        Error::internal(format_args!("AWS refused {call} ({code})"))
            .hint("Whoever runs this server can find the cause in its log.")
    } else {
        Error::unavailable("aws_unavailable", format_args!("AWS could not do {call} ({code})"))
            .hint("Try again in a moment.")
    }
}
