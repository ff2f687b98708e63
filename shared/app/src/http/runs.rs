//! A run's receipt and stream, and Stop.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{FromRequestParts, State},
    http::request::Parts,
    response::Response as Stream,
};
use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::Caller,
    error::Failure,
    extract::{Json, Path},
    stream::{StreamEvent, Streamer},
};
use crate::{
    App,
    records::{journal::Journal, signals::Signals},
};

/// Long enough for a page to reload.
const TIME_TO_RETURN: Duration = Duration::from_secs(10);

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_receipt))
        .routes(routes!(follow_run))
        .routes(routes!(cancel_run))
        .routes(routes!(leave_run, return_to_run))
}

/// The run that the route's `{run}` names, if the caller may reach it.
pub(super) struct OwnRun {
    pub(super) run: String,
    pub(super) journal: Journal,
}

impl FromRequestParts<Arc<App>> for OwnRun {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Response<Self> {
        let Caller { user } = Caller::from_request_parts(parts, app).await?;
        let Path(run) = Path::<String>::from_request_parts(parts, app).await?;
        Ok(Self { journal: Journal::for_user(app, &user, &run).await?, run })
    }
}

/// Gives the run's receipt, which says `running` until it ends.
#[utoipa::path(get, path = "/v1/runs/{run}", params(("run" = String, Path)), responses((status = OK, body = Receipt)))]
async fn get_receipt(OwnRun { journal, .. }: OwnRun) -> Response<Json<Receipt>> {
    Ok(Json(journal.receipt().await?))
}

/// Streams the run from its start, whether or not it has ended.
#[utoipa::path(get, path = "/v1/runs/{run}/stream", params(("run" = String, Path)), responses((status = OK, content_type = "text/event-stream", body = StreamEvent)))]
async fn follow_run(State(app): AppState, OwnRun { run, .. }: OwnRun, streamer: Streamer) -> Stream {
    streamer.follow(app, run)
}

/// Asks the run to stop, and gives its receipt as it stood. A run that has begun to ship finishes that.
#[utoipa::path(post, path = "/v1/runs/{run}/cancel", params(("run" = String, Path)), responses((status = OK, body = Receipt)))]
async fn cancel_run(State(app): AppState, OwnRun { run, journal }: OwnRun) -> Response<Json<Receipt>> {
    let receipt = journal.receipt().await?;
    if receipt.status == Status::Running {
        Signals(&run).request_stop(app.store()).await?;
    }
    Ok(Json(receipt))
}

/// Says that the owner has closed the page. The run stops in 10 seconds, unless they return.
#[utoipa::path(post, path = "/v1/runs/{run}/leave", params(("run" = String, Path)), responses((status = OK, body = Object)))]
async fn leave_run(State(app): AppState, OwnRun { run, .. }: OwnRun) -> Response<Json<Value>> {
    Signals(&run).owner_left(app.store(), TIME_TO_RETURN).await?;
    Ok(Json(json!({"stops_in_seconds": TIME_TO_RETURN.as_secs()})))
}

/// Says that the owner is back, so the run goes on.
#[utoipa::path(delete, path = "/v1/runs/{run}/leave", params(("run" = String, Path)), responses((status = OK, body = Object)))]
async fn return_to_run(State(app): AppState, OwnRun { run, .. }: OwnRun) -> Response<Json<Value>> {
    Signals(&run).owner_is_back(app.store()).await?;
    Ok(Json(json!({})))
}
