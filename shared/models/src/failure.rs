//! Turns what a provider says went wrong into an error that names the cause and the next step.

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;
use shopwright_protocol::{Error, ErrorKind, text};

use crate::endpoint::Endpoint;

const MAX_QUOTED_BYTES: usize = 400;

/// Why an event ends its stream.
pub(crate) enum Fault {
    /// The provider's own error object.
    Reported(Value),
    Unreadable(serde_json::Error),
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl Endpoint {
    /// A response that is not a stream.
    pub(crate) fn refusal(&self, status: u16, headers: &HeaderMap, body: &[u8]) -> Error {
        let said = serde_json::from_slice(body).unwrap_or_else(|_| String::from_utf8_lossy(body).into());
        let mut error = self.explain(Some(status), &said);
        match headers.get("x-should-retry").map(|value| value.as_bytes()) {
            Some(b"true") if !error.is_transient() => error.kind = ErrorKind::Unavailable,
            Some(b"false") => error.kind = ErrorKind::Invalid,
            _ => {}
        }
        Error { retry_after: retry_after(headers), ..error }
    }

    pub(crate) fn fault(&self, fault: Fault) -> Error {
        match fault {
            Fault::Reported(said) => self.explain(None, &said),
            Fault::Unreadable(cause) => self.unreadable(&self.quote(&cause.to_string())),
        }
    }

    pub(crate) fn unreadable(&self, cause: &str) -> Error {
        Error::unavailable("model_stream_unreadable", format_args!("{self} sent a stream that we cannot read: {cause}"))
            .hint("Try again. If it keeps happening, check that SHOPWRIGHT_MODEL_API names this endpoint's protocol.")
    }

    pub(crate) fn unreachable(&self, cause: reqwest::Error) -> Error {
        let cause = cause.without_url();
        let root =
            std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| cause.source()).last();
        let root = self.quote(&root.map(ToString::to_string).unwrap_or_default());
        Error::unavailable("model_unreachable", format_args!("{self} cannot be reached: {root}"))
            .hint("Check the network and, if you set SHOPWRIGHT_MODEL_URL, that a server is running there.")
    }

    /// `status` is absent for an error inside a stream, which then often carries one as its code.
    fn explain(&self, status: Option<u16>, said: &Value) -> Error {
        // Gemini wraps its error in an array.
        let said = said.get(0).unwrap_or(said);
        let said = said.get("error").unwrap_or(said);
        let field = |name: &str| said[name].as_str().unwrap_or_default();
        let message =
            said.as_str().or(said["message"].as_str()).map_or_else(|| said.to_string(), String::from);
        let words = format!("{} {} {message}", field("type"), field("code")).to_lowercase();
        let mentions = |marks: &[&str]| marks.iter().any(|mark| words.contains(mark));
        let status = status.or(said["code"].as_u64().and_then(|code| u16::try_from(code).ok()));
        let quoted = match (status, self.quote(&message)) {
            (Some(status), quoted) if quoted.is_empty() => format!("HTTP {status}"),
            (Some(status), quoted) => format!("{quoted} (HTTP {status})"),
            (None, quoted) => quoted,
        };
        let because = |what: &str| format!("{self} {what}: {quoted}");
        let key_variable = self.provider.key_variable();

        if status == Some(401)
            || mentions(&["authentication_error", "invalid_api_key", "valid api key", "api key not valid"])
        {
            // The provider's own words are left out, since they tend to repeat part of the key.
            let problem = if self.has_key() { "did not accept the API key" } else { "needs an API key" };
            Error::invalid("model_key_rejected", format_args!("{self} {problem}."))
                .hint(format_args!("Set {key_variable} to a valid key and restart Shopwright."))
        } else if status == Some(402) || mentions(&["insufficient_quota", "billing_error", "credit balance"])
        {
            Error::invalid("model_no_credit", because("says that the account has no credit left"))
                .hint(format_args!("Add credit to the account that {key_variable} belongs to."))
        } else if status == Some(429) || mentions(&["rate_limit"]) {
            Error::new(ErrorKind::RateLimited, "model_rate_limited", because("is limiting our requests"))
                .hint("Wait a minute and send the message again.")
        } else if status == Some(413)
            || mentions(&["context_length", "context_size", "prompt is too long", "context length"])
        {
            Error::too_large("model_input_too_long", because("finds the request too long"))
                .hint("Ask for less at once, or choose a model with a larger context.")
        } else if matches!(status, Some(300..400 | 404 | 405)) || mentions(&["model_not_found"]) {
            Error::invalid("model_not_found", because("has no such model or route"))
                .hint("Check SHOPWRIGHT_MODEL and, if set, SHOPWRIGHT_MODEL_URL, which usually ends in /v1.")
        } else if matches!(status, Some(200..300)) {
            Error::invalid("model_not_streaming", because("did not answer with a stream of events")).hint(
                "Check that SHOPWRIGHT_MODEL_URL is the address of a model API, which usually ends in /v1.",
            )
        } else if status
            .map_or(!mentions(&["invalid_", "permission_"]), |status| matches!(status, 408 | 409 | 500..))
        {
            Error::unavailable("model_unavailable", because("is overloaded or failing"))
                .hint("Send the message again in a few minutes.")
        } else {
            Error::invalid("model_refused_request", because("refused the request")).hint(format_args!(
                "Check that {key_variable} may use this model, and that the model takes tools."
            ))
        }
    }

    /// A provider's words, short, on one line and without our key.
    fn quote(&self, words: &str) -> String {
        let line = self.without_key(words).split_whitespace().collect::<Vec<_>>().join(" ");
        text::head(&line, MAX_QUOTED_BYTES).into()
    }
}

/// Whole seconds, rounded up, from either header and in either of Retry-After's forms.
fn retry_after(headers: &HeaderMap) -> Option<u32> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name: &str| header(name)?.parse::<f64>().ok();
    let until_date = || {
        let date = DateTimeParser::new().parse_timestamp(header(RETRY_AFTER.as_str())?).ok()?;
        Some(date.duration_since(Timestamp::now()).as_secs_f64())
    };
    let millis = number("retry-after-ms").map(|millis| millis / 1000.0);
    Some(millis.or_else(|| number(RETRY_AFTER.as_str())).or_else(until_date)?.ceil() as u32)
}
