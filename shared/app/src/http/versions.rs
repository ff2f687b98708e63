//! A project's commits, with their receipts and diffs.

use axum::extract::State;
use serde::Deserialize;
use shopwright_protocol::Context;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Path, Query},
};
use crate::{
    jobs::Ticket,
    versions::{ListVersions, Version},
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_versions)).routes(routes!(get_version))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Latest {
    /// 50 unless given, and 1,000 at most.
    limit: Option<u16>,
}

/// Lists the commits of the default branch, newest first.
#[utoipa::path(get, path = "/v1/projects/{project}/versions", params(("project" = String, Path), Latest), responses((status = OK, body = Vec<Version>)))]
async fn list_versions(
    State(app): AppState,
    InProject { user, project }: InProject,
    Query(Latest { limit }): Query<Latest>,
) -> Response<Json<Vec<Version>>> {
    let job = ListVersions { user, limit: limit.unwrap_or(50).into(), only: None };
    Ok(Json(Ticket::alone(&app, &project.id, &job).await?))
}

/// Gives one version with its diff, by the start of its commit's id or by its run.
#[utoipa::path(get, path = "/v1/projects/{project}/versions/{version}", params(("project" = String, Path), ("version" = String, Path)), responses((status = OK, body = Version)))]
async fn get_version(
    State(app): AppState,
    InProject { user, project }: InProject,
    Path(names): Path<(String, String)>,
) -> Response<Json<Version>> {
    let job = ListVersions { user, limit: 1, only: Some(names.1) };
    Ok(Json(Ticket::alone(&app, &project.id, &job).await?.pop().context("no version was given")?))
}
