//! The files at a project's head, as a model may see them.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, path, text};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Query},
};
use crate::repository::head_files;

const MAX_SHOWN_BYTES: usize = 1 << 20;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_files)).routes(routes!(get_file))
}

/// Lists the paths at the head of the default branch.
#[utoipa::path(get, path = "/v1/projects/{project}/files", params(("project" = String, Path)), responses((status = OK, body = Vec<String>)))]
async fn list_files(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<String>>> {
    Ok(Json(head_files(&app, &project).await?.paths().map(String::from).collect()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    path: String,
}

#[derive(Serialize, ToSchema)]
struct FileView {
    /// `None` for a file that is not text, may hold secrets, or is over 1 MB.
    text: Option<String>,
}

/// Gives one file's text.
#[utoipa::path(get, path = "/v1/projects/{project}/file", params(("project" = String, Path), Wanted), responses((status = OK, body = FileView)))]
async fn get_file(
    State(app): AppState,
    InProject { project, .. }: InProject,
    Query(Wanted { path }): Query<Wanted>,
) -> Response<Json<FileView>> {
    let tree = head_files(&app, &project).await?;
    let file = tree.get(&path).ok_or_else(|| {
        Error::not_found("no_such_file", format_args!("There is no file {:?}.", text::head(&path, 200)))
            .hint("The project's `files` route lists them.")
    })?;
    let shown = file.text().filter(|text| !path::is_secret(&path) && text.len() <= MAX_SHOWN_BYTES);
    Ok(Json(FileView { text: shown.map(String::from) }))
}
