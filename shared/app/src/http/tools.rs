//! Calling one tool with no model.

use axum::{extract::State, response::Response as Stream};
use serde_json::value::RawValue;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Path},
    stream::{StreamEvent, Streamer},
};
use crate::admit;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(call_tool))
}

/// Runs one tool as a run of its own, through the same guards, gate and commit. The body is its arguments.
#[utoipa::path(post, path = "/v1/projects/{project}/tools/{tool}", params(("project" = String, Path), ("tool" = String, Path)), request_body = Object, responses((status = OK, content_type = "text/event-stream", body = StreamEvent)))]
async fn call_tool(
    State(app): AppState,
    InProject { user, project }: InProject,
    Path(names): Path<(String, String)>,
    streamer: Streamer,
    Json(arguments): Json<Box<RawValue>>,
) -> Response<Stream> {
    let run = admit::tool(&app, &user, &project, &names.1, arguments.get().to_owned()).await?;
    Ok(streamer.follow(app, run))
}
