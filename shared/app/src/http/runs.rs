//! A run's receipt and stream, and Stop.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, State},
    http::request::Parts,
    response::Response as Stream,
};
use shopwright_protocol::{Receipt, Status};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::Caller,
    error::Failure,
    extract::{Json, Path},
    stream::Streamer,
};
use crate::{
    App,
    records::{
        journal::{Journal, no_such_run},
        project::Project,
        signals::Signals,
    },
};

const MAX_ID_BYTES: usize = 64;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_receipt)).routes(routes!(follow_run)).routes(routes!(cancel_run))
}

/// The run that the route's `{run}` names, if the caller began it and can still reach its project.
pub(super) struct OwnRun {
    pub(super) run: String,
    pub(super) journal: Journal,
}

impl FromRequestParts<Arc<App>> for OwnRun {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Response<Self> {
        let Caller { user } = Caller::from_request_parts(parts, app).await?;
        let Path(run) = Path::<String>::from_request_parts(parts, app).await?;
        if run.len() > MAX_ID_BYTES || !run.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(no_such_run().into());
        }
        let journal = Journal::of(&app.storage, &run);
        let admission = journal.admission().await?;
        if admission.user != user {
            return Err(no_such_run().into());
        }
        Project::for_user(app, &user, &admission.project).await?;
        Ok(Self { run, journal })
    }
}

/// Gives the run's receipt, which says `running` until it ends.
#[utoipa::path(get, path = "/v1/runs/{run}", params(("run" = String, Path)), responses((status = OK, body = Receipt)))]
async fn get_receipt(OwnRun { journal, .. }: OwnRun) -> Response<Json<Receipt>> {
    Ok(Json(journal.receipt().await?))
}

/// Streams the run from its start, whether or not it has ended.
#[utoipa::path(get, path = "/v1/runs/{run}/stream", params(("run" = String, Path)), responses((status = OK, content_type = "text/event-stream", body = String)))]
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
