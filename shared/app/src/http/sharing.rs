//! What an owner does to a project as a whole: share it, hand it over, move it, delete it.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use shopwright_protocol::Error;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    access::OwnedProject,
    caller::InProject,
    extract::{Json, Path},
    projects::ProjectView,
};
use crate::{
    github::{self, Connection},
    purge,
    records::project::Project,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_members))
        .routes(routes!(add_collaborator, remove_collaborator))
        .routes(routes!(transfer_project))
        .routes(routes!(connect_repository))
        .routes(routes!(delete_project))
}

#[derive(Serialize, ToSchema)]
struct Members {
    owner: String,
    collaborators: Vec<String>,
}

#[derive(Deserialize)]
struct Named {
    user: String,
}

fn members(Project { owner, collaborators, .. }: Project) -> Json<Members> {
    Json(Members { owner, collaborators })
}

/// Says who is in the project.
#[utoipa::path(get, path = "/v1/projects/{project}/collaborators", params(("project" = String, Path)), responses((status = OK, body = Members)))]
async fn list_members(InProject { project, .. }: InProject) -> Json<Members> {
    members(project)
}

/// Lets a user send messages in the project, in threads of their own and at their own cost.
#[utoipa::path(put, path = "/v1/projects/{project}/collaborators/{user}", params(("project" = String, Path), ("user" = String, Path)), responses((status = OK, body = Members)))]
async fn add_collaborator(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Path(Named { user }): Path<Named>,
) -> Response<Json<Members>> {
    Ok(members(project.add_collaborator(&app, &user).await?))
}

/// Removes a collaborator. The owner can remove any, and each can remove themselves.
#[utoipa::path(delete, path = "/v1/projects/{project}/collaborators/{user}", params(("project" = String, Path), ("user" = String, Path)), responses((status = OK, body = Members)))]
async fn remove_collaborator(
    State(app): AppState,
    InProject { user: caller, project }: InProject,
    Path(Named { user }): Path<Named>,
) -> Response<Json<Members>> {
    if !caller.eq_ignore_ascii_case(&user) {
        project.ensure_owner(&caller)?;
    }
    Ok(members(project.remove_collaborator(&app, &user).await?))
}

#[derive(Deserialize, ToSchema)]
struct Transfer {
    /// A collaborator.
    to: String,
}

/// Makes a collaborator the owner, and the owner a collaborator. The project keeps its connections.
#[utoipa::path(post, path = "/v1/projects/{project}/transfer", params(("project" = String, Path)), request_body = Transfer, responses((status = OK, body = Members)))]
async fn transfer_project(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(Transfer { to }): Json<Transfer>,
) -> Response<Json<Members>> {
    Ok(members(project.transfer(&app, &to).await?))
}

/// Moves the project to another repository, or gives it new credentials for the same one.
#[utoipa::path(put, path = "/v1/projects/{project}/repository", params(("project" = String, Path)), request_body = Connection, responses((status = OK, body = ProjectView)))]
async fn connect_repository(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(connection): Json<Connection>,
) -> Response<Json<ProjectView>> {
    Ok(Json(github::connect(&app, &project, connection).await?.into()))
}

#[derive(Deserialize, ToSchema)]
struct Deletion {
    /// The project's name, as a sign that it is meant.
    confirm: String,
}

/// Deletes the project for good, with all that this server keeps of it. Nothing on another service is touched.
#[utoipa::path(post, path = "/v1/projects/{project}/delete", params(("project" = String, Path)), request_body = Deletion, responses((status = OK, body = ProjectView)))]
async fn delete_project(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(Deletion { confirm }): Json<Deletion>,
) -> Response<Json<ProjectView>> {
    if confirm.trim() != project.name {
        let code = if project.has_built_in_repository(&app) { ", and the only copy of its code" } else { "" };
        let fault = format!("This would delete the project's conversations, secrets and data{code}.");
        let refusal = Error::invalid("not_confirmed", fault);
        return Err(refusal
            .hint(format_args!("To go ahead, confirm with its name: {}", project.name))
            .into());
    }
    purge::delete(&app, &project).await?;
    Ok(Json(project.into()))
}
