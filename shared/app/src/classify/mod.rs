//! Picks a message's mode and tier with one call to the cheapest model.

mod keywords;

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use shopwright_checks::content::Violation;
use shopwright_models::{Model, Request};
use shopwright_protocol::{Message, Mode, Tier, Usage, text};

const PROMPT: &str = include_str!("prompt.md");
/// The start and the end of a message say what it is for; the middle is usually pasted material.
const EXCERPT_BYTES: usize = 2000;
/// Room for a little reasoning, which counts as output.
const MAX_OUTPUT: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub mode: Mode,
    pub tier: Tier,
}

pub(crate) struct Classification {
    pub choice: Choice,
    /// A second opinion, after the content rules have passed the message.
    pub violation: Option<Violation>,
    /// The operator's to pay, never the user's.
    pub cost_micros: u64,
}

#[derive(Deserialize)]
struct Answer {
    mode: Mode,
    tier: Tier,
    #[serde(default)]
    prohibited: Option<String>,
}

pub(crate) async fn classify(
    model: &Model,
    message: &str,
    file_count: Option<usize>,
    patience: Duration,
) -> Classification {
    let schema = json!({
        "type": "object",
        "properties": {
            "mode": {"type": "string", "enum": ["ask", "plan", "build"]},
            "tier": {"type": "string", "enum": ["simple", "medium", "complex"]},
            "prohibited": {"type": "string", "enum": ["none", "pornography", "drugs", "firearms", "dark_web"]},
        },
        "required": ["mode", "tier", "prohibited"],
        "additionalProperties": false,
    });
    let files = file_count.map_or_else(|| "some".into(), |count| count.to_string());
    let question = format!("Files in the project: {files}\n\n<message>\n{}\n</message>", excerpt(message));
    let messages = [Message::user(question)];
    let request =
        Request { system: PROMPT, tools: &[], messages: &messages, max_output: MAX_OUTPUT, cache_key: "" };

    let (answer, cost_micros) = match tokio::time::timeout(patience, model.answer_json(request, &schema))
        .await
    {
        Ok(Ok(reply)) => (parse(&reply.text()), reply.cost_micros),
        Ok(Err(failure)) => {
            tracing::warn!(error = %failure.error, "the classifier failed");
            (None, model.price.cost(failure.usage))
        }
        Err(_) => (None, model.price.cost(Usage { input: request.estimated_tokens(), ..Usage::default() })),
    };
    let Some(Answer { mode, tier, prohibited }) = answer else {
        return Classification {
            choice: keywords::guess(message, file_count == Some(0)),
            violation: None,
            cost_micros,
        };
    };
    let violation = match prohibited.as_deref() {
        Some("pornography") => Some(Violation::Pornography),
        Some("drugs") => Some(Violation::Drugs),
        Some("firearms") => Some(Violation::Firearms),
        Some("dark_web") => Some(Violation::DarkWeb),
        _ => None,
    };
    Classification { choice: Choice { mode, tier }, violation, cost_micros }
}

fn excerpt(message: &str) -> String {
    let start = text::head(message, EXCERPT_BYTES);
    let end = text::tail(&message[start.len()..], EXCERPT_BYTES);
    let gap = if start.len() + end.len() < message.len() { " […] " } else { "" };
    text::inside_tag(&format!("{start}{gap}{end}"))
}

/// A server that ignores the schema may put the object in a code block.
fn parse(reply: &str) -> Option<Answer> {
    let answer: Answer = serde_json::from_str(reply.get(reply.find('{')?..=reply.rfind('}')?)?).ok()?;
    (answer.mode != Mode::Agent).then_some(answer)
}
