//! A strict Chat Completions provider that follows a script.

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Instant};

use axum::{
    Json, Router,
    body::Body,
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use shopwright_standins::Server;

use crate::{Fault, Turn};

const KEY: &str = "scripted-model-key";

/// It picks its turn from the request alone, so a run that resumes gets the same answers.
pub struct ScriptedModel {
    server: Server,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    turns: HashMap<String, Vec<Turn>>,
    classification: Option<Turn>,
    requests: Vec<Value>,
    arrivals: Vec<Instant>,
    tries: HashMap<(String, usize), usize>,
}

impl ScriptedModel {
    pub async fn start() -> Self {
        let script = Arc::default();
        let router =
            Router::new().route("/v1/chat/completions", post(complete)).layer(DefaultBodyLimit::disable());
        Self { server: Server::start(router.with_state(Arc::clone(&script))).await, script }
    }

    /// The variables that point Shopwright at this model, at $2 and $10 per million tokens.
    pub fn variables(&self) -> Vec<(String, String)> {
        [
            ("SHOPWRIGHT_MODEL_URL", format!("{}/v1", self.server.url).as_str()),
            ("SHOPWRIGHT_MODEL_KEY", KEY),
            ("SHOPWRIGHT_MODEL", "small,middle,large"),
            ("SHOPWRIGHT_MODEL_PRICE", "2,10,0.2,2.5"),
            ("SHOPWRIGHT_MODEL_RETRY_SECONDS", "0.001"),
        ]
        .map(|(name, value)| (name.into(), value.into()))
        .into()
    }

    /// The turns that answer this message, repair rounds included. The last is repeated as needed.
    pub fn on(&self, message: &str, turns: impl IntoIterator<Item = Turn>) {
        self.script.lock().turns.insert(message.into(), turns.into_iter().collect());
    }

    /// The answer to a request for structured output. Without one, such a request fails.
    pub fn classify_with(&self, turn: Turn) {
        self.script.lock().classification = Some(turn);
    }

    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().requests.clone()
    }

    /// When each request had come in whole.
    pub fn arrivals(&self) -> Vec<Instant> {
        self.script.lock().arrivals.clone()
    }

    /// How often each turn of a message was asked for.
    pub fn tries(&self, message: &str) -> Vec<usize> {
        let script = self.script.lock();
        (0..).map_while(|turn| script.tries.get(&(message.to_owned(), turn)).copied()).collect()
    }

    /// The contents of the latest request's messages that have this role.
    pub fn heard(&self, role: &str) -> Vec<String> {
        let script = self.script.lock();
        let messages = script.requests.last().and_then(|request| request["messages"].as_array());
        messages.into_iter().flatten().filter(|message| message["role"] == role).map(text_of).collect()
    }
}

fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// A message without the mentions of its attachments.
fn words_of(message: &Value) -> String {
    text_of(message).replace("\n\n![", "\n\n[").split("\n\n[").next().unwrap_or_default().to_owned()
}

fn refuse(status: u16, message: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({"error": {"message": message}}))).into_response()
}

async fn complete(State(script): State<Arc<Mutex<Script>>>, headers: HeaderMap, body: String) -> Response {
    script.lock().arrivals.push(Instant::now());
    if headers.get("authorization").is_none_or(|sent| *sent != format!("Bearer {KEY}")) {
        return refuse(401, "Incorrect API key provided.");
    }
    let request: Value = serde_json::from_str(&body).unwrap();
    if !calls_are_paired(request["messages"].as_array().unwrap()) {
        return refuse(400, "Each tool call must be followed by exactly its result.");
    }
    let Some((turn, fault)) = script.lock().pick(request) else {
        return refuse(400, "No script fits this request.");
    };
    match fault {
        Some(Fault::Status(status)) => refuse(status, "The provider is overloaded."),
        Some(Fault::RateLimit { retry_after }) => {
            ([("retry-after", retry_after.to_string())], refuse(429, "Slow down.")).into_response()
        }
        cut => ([("content-type", "text/event-stream")], stream_of(turn, body.len(), cut.is_some()))
            .into_response(),
    }
}

impl Script {
    fn pick(&mut self, request: Value) -> Option<(Turn, Option<Fault>)> {
        self.requests.push(request);
        let request = self.requests.last()?;
        if request.get("response_format").is_some() {
            return self.classification.clone().map(|turn| (turn.clone(), turn.faults.first().copied()));
        }
        let messages = request["messages"].as_array()?;
        let is_scripted =
            |message: &Value| message["role"] == "user" && self.turns.contains_key(&words_of(message));
        let start = messages.iter().rposition(is_scripted)?;
        let (message, number) = (
            words_of(&messages[start]),
            messages[start..].iter().filter(|m| m["role"] == "assistant").count(),
        );
        let turn = self.turns[&message].iter().take(number + 1).next_back()?.clone();
        let tries = self.tries.entry((message, number)).or_default();
        *tries += 1;
        let fault = turn.faults.get(*tries - 1).copied();
        Some((turn, fault))
    }
}

fn calls_are_paired(messages: &[Value]) -> bool {
    messages.chunk_by(|_, next| next["role"] == "tool").all(|group| {
        let calls = group[0]["tool_calls"].as_array().into_iter().flatten().map(|call| &call["id"]);
        calls.eq(group[1..].iter().map(|result| &result["tool_call_id"]))
    })
}

fn stream_of(turn: Turn, request_bytes: usize, cut: bool) -> Body {
    let event = |event: Value| format!("data: {event}\n\n");
    let delta = move |delta: Value| event(json!({"choices": [{"index": 0, "delta": delta}]}));
    // In one write, as the model of the peer's benchmark sends them.
    let words: String = turn.text.split_inclusive(' ').map(|word| delta(json!({"content": word}))).collect();
    let rest = async move {
        if cut {
            return String::new();
        }
        if let Some(latch) = &turn.latch {
            latch.pass().await;
        }
        let calls = turn.calls.iter().enumerate().map(|(index, (name, arguments))| {
            // The id is the same in every turn, and the signature must come back, as with some real providers.
            let (function, signature) = (json!({"name": name, "arguments": arguments}), json!({"signature": name}));
            let call = json!({"index": index, "id": format!("call_{index}"), "function": function, "extra_content": signature});
            delta(json!({"tool_calls": [call]}))
        });
        let written =
            turn.text.len() + turn.calls.iter().map(|(_, arguments)| arguments.len()).sum::<usize>();
        let (input, output) = turn.usage.unwrap_or((request_bytes as u64 / 4, written as u64 / 4 + 1));
        let reason = turn.finish.unwrap_or(if turn.calls.is_empty() { "stop" } else { "tool_calls" });
        let end = [
            event(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})),
            event(json!({"choices": [], "usage": {"prompt_tokens": input, "completion_tokens": output}})),
            "data: [DONE]\n\n".to_owned(),
        ];
        calls.chain(end).collect()
    };
    Body::from_stream(stream::iter([words]).chain(stream::once(rest)).map(Ok::<_, Infallible>))
}
