//! Importing products, and the shop's figures.

use axum::{
    body::Bytes,
    extract::{State, rejection::BytesRejection},
};
use shopwright_storefront::catalog::analytics::{Question, Report};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Query},
};
use crate::catalog::{self, ImportOptions, Importing};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(import_products)).routes(routes!(get_analytics))
}

/// Reads products from the body, a CSV or xlsx file, and starts the run that adds those that the shop lacks.
#[utoipa::path(post, path = "/v1/projects/{project}/import", params(("project" = String, Path), ImportOptions), request_body(content = String, content_type = "application/octet-stream"), responses((status = OK, body = Importing)))]
async fn import_products(
    State(app): AppState,
    InProject { user, project }: InProject,
    Query(options): Query<ImportOptions>,
    body: Result<Bytes, BytesRejection>,
) -> Response<Json<Importing>> {
    Ok(Json(catalog::import(&app, &user, &project, options, body?).await?))
}

/// One of the fixed reports, with rows that are ready to chart.
#[utoipa::path(get, path = "/v1/projects/{project}/analytics", params(("project" = String, Path), Question), responses((status = OK, body = Report)))]
async fn get_analytics(
    State(app): AppState,
    InProject { project, .. }: InProject,
    Query(question): Query<Question>,
) -> Response<Json<Report>> {
    Ok(Json(catalog::report(&app, &project, &question).await?))
}
