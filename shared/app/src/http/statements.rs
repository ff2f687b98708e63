//! Credit, and what runs have cost.

use axum::extract::State;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    access::Operator,
    caller::{Caller, InProject},
    extract::{Json, Path, Query},
};
use crate::{
    accounts::User,
    app::{derived_id, new_id, now},
    ledger::{Account, Grant, Statement},
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(user_statement))
        .routes(routes!(project_statement))
        .routes(routes!(grant_credit))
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

#[derive(Deserialize, ToSchema)]
struct NewGrant {
    #[schema(minimum = 1)]
    micros: u64,
    /// Such as an invoice's number. A grant that is sent again with it is applied once.
    reference: Option<String>,
}

/// Adds to a user's balance.
#[utoipa::path(post, path = "/v1/admin/users/{user}/grants", params(("user" = String, Path)), request_body = NewGrant, responses((status = OK, body = Account)))]
async fn grant_credit(
    State(app): AppState,
    _: Operator,
    Path(name): Path<String>,
    Json(NewGrant { micros, reference }): Json<NewGrant>,
) -> Response<Json<Account>> {
    let user = User::load(&app, &name).await?;
    let id = reference.map_or_else(new_id, |reference| derived_id(&[&reference]));
    Ok(Json(app.ledger().grant(&user.name, &Grant { id, micros, at: now() }).await?))
}
