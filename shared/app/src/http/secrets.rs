//! The site's variables. Values go in, and only names come out.

use axum::extract::State;
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    access::OwnedProject,
    caller::InProject,
    extract::{Json, Path},
};
use crate::hosting::secrets::{self, Secret};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_secrets)).routes(routes!(set_secret, delete_secret))
}

/// Lists the names of the site's variables.
#[utoipa::path(get, path = "/v1/projects/{project}/secrets", params(("project" = String, Path)), responses((status = OK, body = Vec<Secret>)))]
async fn list_secrets(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<Secret>>> {
    Ok(Json(secrets::list(&app, &project.id).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewSecret {
    #[schema(value_type = String)]
    value: SecretString,
    /// Give it to previews too. Only for a key that can do no harm.
    #[serde(default)]
    previews: bool,
}

/// Seals a variable for the site's next deploy.
#[utoipa::path(put, path = "/v1/projects/{project}/secrets/{name}", params(("project" = String, Path), ("name" = String, Path)), request_body = NewSecret, responses((status = OK, body = Vec<Secret>)))]
async fn set_secret(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Path(names): Path<(String, String)>,
    Json(NewSecret { value, previews }): Json<NewSecret>,
) -> Response<Json<Vec<Secret>>> {
    secrets::set(&app, &project.id, &names.1, &value, previews).await?;
    Ok(Json(secrets::list(&app, &project.id).await?))
}

/// Forgets a variable. The site loses it at its next deploy.
#[utoipa::path(delete, path = "/v1/projects/{project}/secrets/{name}", params(("project" = String, Path), ("name" = String, Path)), responses((status = OK, body = Vec<Secret>)))]
async fn delete_secret(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Path(names): Path<(String, String)>,
) -> Response<Json<Vec<Secret>>> {
    secrets::delete(&app, &project.id, &names.1).await?;
    Ok(Json(secrets::list(&app, &project.id).await?))
}
