//! What runs have cost.

use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::{Caller, InProject},
    extract::{Json, Query},
};
use crate::ledger::Statement;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(user_statement)).routes(routes!(project_statement))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Period {
    /// Such as `2027-01`. The default is this month.
    month: Option<String>,
}

/// Gives the caller's balance, and a month of their grants and runs.
#[utoipa::path(get, path = "/v1/statement", params(Period), responses((status = OK, body = Statement)))]
async fn user_statement(
    State(app): AppState,
    Caller { user }: Caller,
    Query(Period { month }): Query<Period>,
) -> Response<Json<Statement>> {
    Ok(Json(app.ledger().user_statement(&user, month.as_deref()).await?))
}

/// Gives a month of the project's finished runs: everyone's to its owner, and their own to anyone else.
#[utoipa::path(get, path = "/v1/projects/{project}/statement", params(("project" = String, Path), Period), responses((status = OK, body = Statement)))]
async fn project_statement(
    State(app): AppState,
    InProject { user, project }: InProject,
    Query(Period { month }): Query<Period>,
) -> Response<Json<Statement>> {
    let payer = (user != project.owner).then_some(user.as_str());
    Ok(Json(app.ledger().project_statement(&project.id, payer, month.as_deref()).await?))
}
