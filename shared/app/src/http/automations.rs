//! A project's automations. One begins when its card is accepted.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, State},
    http::request::Parts,
};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    error::Failure,
    extract::{Json, Path},
};
use crate::{
    App,
    automations::{Automation, Firing},
};

const FIRINGS_LISTED: usize = 50;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_automations))
        .routes(routes!(delete_automation))
        .routes(routes!(pause_automation))
        .routes(routes!(resume_automation))
        .routes(routes!(list_firings))
}

/// The automation that the route's `{id}` names, if the caller pays for it or owns the project.
struct OwnAutomation {
    project: String,
    automation: Automation,
}

impl FromRequestParts<Arc<App>> for OwnAutomation {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Response<Self> {
        let InProject { user, project } = InProject::from_request_parts(parts, app).await?;
        let Path((_, id)) = Path::<(String, String)>::from_request_parts(parts, app).await?;
        let (automation, _) = Automation::load(app, &project.id, &id).await?;
        if automation.user != user {
            project.ensure_owner(&user)?;
        }
        Ok(Self { project: project.id, automation })
    }
}

/// Lists the project's automations.
#[utoipa::path(get, path = "/v1/projects/{project}/automations", params(("project" = String, Path)), responses((status = OK, body = Vec<Automation>)))]
async fn list_automations(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<Automation>>> {
    Ok(Json(Automation::all(&app, &project.id).await?))
}

/// Deletes one, and gives those that are left.
#[utoipa::path(delete, path = "/v1/projects/{project}/automations/{id}", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, body = Vec<Automation>)))]
async fn delete_automation(
    State(app): AppState,
    OwnAutomation { project, automation }: OwnAutomation,
) -> Response<Json<Vec<Automation>>> {
    automation.delete(&app, &project).await?;
    Ok(Json(Automation::all(&app, &project).await?))
}

/// Pauses one. A run that it has started goes on.
#[utoipa::path(post, path = "/v1/projects/{project}/automations/{id}/pause", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, body = Automation)))]
async fn pause_automation(
    State(app): AppState,
    OwnAutomation { project, automation }: OwnAutomation,
) -> Response<Json<Automation>> {
    Ok(Json(Automation::set_paused(&app, &project, &automation.id, true).await?))
}

/// Resumes one from its next due time.
#[utoipa::path(post, path = "/v1/projects/{project}/automations/{id}/resume", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, body = Automation)))]
async fn resume_automation(
    State(app): AppState,
    OwnAutomation { project, automation }: OwnAutomation,
) -> Response<Json<Automation>> {
    Ok(Json(Automation::set_paused(&app, &project, &automation.id, false).await?))
}

/// Lists its latest firings, newest first.
#[utoipa::path(get, path = "/v1/projects/{project}/automations/{id}/history", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, body = Vec<Firing>)))]
async fn list_firings(
    State(app): AppState,
    OwnAutomation { project, automation }: OwnAutomation,
) -> Response<Json<Vec<Firing>>> {
    Ok(Json(automation.history(&app, &project, FIRINGS_LISTED).await?))
}
