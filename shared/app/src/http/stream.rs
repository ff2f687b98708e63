//! A run as the AI SDK's UI message stream.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Extension,
    body::Body,
    extract::FromRequestParts,
    http::header,
    response::{IntoResponse, Response},
};
use futures::{StreamExt, stream};
use shopwright_protocol::{Continue, Event};
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use crate::{App, follow::Follower};

/// Proxies drop a connection that is silent for long.
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const DONE: &str = "data: [DONE]\n\n";

/// A request extension: the moment by which its response must have ended.
#[derive(Clone, Copy)]
pub struct StreamDeadline(pub Instant);

/// One server-sent event.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the stream")]
pub(super) struct StreamEvent {
    /// A chunk of the AI SDK's UI message stream in JSON, or `[DONE]`.
    data: String,
}

/// Answers a request with a run's stream.
#[derive(FromRequestParts)]
pub(super) struct Streamer {
    deadline: Option<Extension<StreamDeadline>>,
}

impl Streamer {
    pub(super) fn follow(self, app: Arc<App>, run: String) -> Response {
        let deadline = self.deadline.map(|Extension(StreamDeadline(instant))| instant);
        let chunks = stream::unfold(Some(Follower::new(app, run.clone())), move |follower| async move {
            let mut follower = follower?;
            let (chunk, is_last) = next_chunk(&mut follower, deadline).await;
            Some((chunk, (!is_last).then_some(follower)))
        });
        ([("x-run-id", run)], respond(Body::from_stream(chunks.map(Ok::<_, Infallible>)))).into_response()
    }

    /// Lambda can hang on a streamed response with no body, so even nothing is said in words.
    pub(super) fn nothing(self) -> Response {
        respond(Body::from(DONE))
    }
}

fn respond(body: Body) -> Response {
    let standard = [(header::CONTENT_TYPE, "text/event-stream"), (header::CACHE_CONTROL, "no-store")];
    (standard, [("x-vercel-ai-ui-message-stream", "v1"), ("x-accel-buffering", "no")], body).into_response()
}

/// Never an error: Lambda would write that into the stream as if it were data.
async fn next_chunk(follower: &mut Follower, deadline: Option<Instant>) -> (String, bool) {
    let quiet_limit = Instant::now() + KEEP_ALIVE;
    let is_over = deadline.is_some_and(|deadline| Instant::now() >= deadline);
    if !is_over {
        match timeout_at(deadline.map_or(quiet_limit, |deadline| deadline.min(quiet_limit)), follower.next())
            .await
        {
            Ok(Ok(Some(events))) => return (encode(&events), false),
            Ok(Ok(None)) => return (DONE.into(), true),
            Ok(Err(error)) => tracing::warn!(%error, run = follower.run(), "cannot follow a run"),
            Err(_) => return (": working\n\n".into(), false),
        }
    }
    let rejoin =
        (!follower.has_finished()).then(|| Event::Continue { data: Continue { run: follower.run().into() } });
    (encode(rejoin.as_slice()) + DONE, true)
}

fn encode(events: &[Event]) -> String {
    events
        .iter()
        .filter_map(|event| serde_json::to_string(event).ok())
        .map(|json| format!("data: {json}\n\n"))
        .collect()
}
