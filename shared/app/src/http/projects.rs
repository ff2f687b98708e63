//! Making and finding projects.

use axum::extract::State;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::{Caller, InProject},
    extract::Json,
};
use crate::records::project::Project;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(create_project, list_projects)).routes(routes!(get_project))
}

#[derive(Deserialize, ToSchema)]
struct NewProject {
    name: String,
    /// A git remote. Locally, the default is a new bare repository.
    repo: Option<String>,
    /// For an HTTPS remote. It is sealed, and never shown again.
    #[schema(value_type = Option<String>)]
    token: Option<SecretString>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ProjectView {
    id: String,
    name: String,
    repo: String,
}

impl From<Project> for ProjectView {
    fn from(Project { id, name, repo, .. }: Project) -> Self {
        Self { id, name, repo }
    }
}

/// Makes a project.
#[utoipa::path(post, path = "/v1/projects", request_body = NewProject, responses((status = OK, body = ProjectView)))]
async fn create_project(
    State(app): AppState,
    caller: Caller,
    Json(new): Json<NewProject>,
) -> Response<Json<ProjectView>> {
    Ok(Json(Project::create(&app, &caller.user, &new.name, new.repo.as_deref(), new.token).await?.into()))
}

/// Lists the caller's projects.
#[utoipa::path(get, path = "/v1/projects", responses((status = OK, body = Vec<ProjectView>)))]
async fn list_projects(State(app): AppState, caller: Caller) -> Response<Json<Vec<ProjectView>>> {
    Ok(Json(Project::all_of(&app, &caller.user).await?.into_iter().map(Into::into).collect()))
}

/// Finds a project by its id or name.
#[utoipa::path(get, path = "/v1/projects/{project}", params(("project" = String, Path)), responses((status = OK, body = ProjectView)))]
async fn get_project(InProject { project, .. }: InProject) -> Json<ProjectView> {
    Json(project.into())
}
