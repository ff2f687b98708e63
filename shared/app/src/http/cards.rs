//! Answering the card that a run ended on.

use axum::{body::Bytes, extract::State, response::Response as Stream};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    extract::{Json, bad_request},
    runs::OwnRun,
    stream::{StreamEvent, Streamer},
};
use crate::cards::{self, Acceptance, CardState};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(accept_card)).routes(routes!(dismiss_card))
}

/// Accepts the run's card, and streams the run that follows. Accepting again streams that same run.
#[utoipa::path(post, path = "/v1/runs/{run}/accept", params(("run" = String, Path)), request_body = Option<Acceptance>, responses((status = OK, content_type = "text/event-stream", body = StreamEvent)))]
async fn accept_card(
    State(app): AppState,
    OwnRun { journal, .. }: OwnRun,
    streamer: Streamer,
    body: Bytes,
) -> Response<Stream> {
    let acceptance = if body.is_empty() {
        Acceptance::default()
    } else {
        serde_json::from_slice(&body).map_err(bad_request)?
    };
    let run = cards::accept(&app, &journal, acceptance).await?;
    Ok(streamer.follow(app, run))
}

/// Turns the run's card down, so that it can no longer be accepted.
#[utoipa::path(post, path = "/v1/runs/{run}/dismiss", params(("run" = String, Path)), responses((status = OK, body = CardState)))]
async fn dismiss_card(State(app): AppState, OwnRun { journal, .. }: OwnRun) -> Response<Json<CardState>> {
    cards::dismiss(&app, &journal).await?;
    Ok(Json(CardState::Dismissed))
}
