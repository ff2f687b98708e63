//! The HTTP API: one router, for the local server and the chat Lambda alike.

mod access;
mod accounts;
mod automations;
mod caller;
mod cards;
mod catalog;
mod chat;
mod database;
mod description;
mod error;
mod extract;
mod files;
mod mcp;
mod projects;
mod runs;
mod secrets;
mod sharing;
mod site;
mod statements;
mod stream;
mod studio;
mod threads;
mod tools;
mod uploads;
mod versions;

use std::sync::Arc;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::StatusCode,
    middleware::from_fn_with_state,
    routing::{any, get},
};
use serde_json::{Value, json};
use shopwright_protocol::Error;
use utoipa_axum::{router::OpenApiRouter, routes};

pub use self::stream::StreamDeadline;
use self::{
    error::{Failure, Problem},
    extract::Json,
};
use crate::App;

/// Five images of 10 MB in base64, and the message around them.
const MAX_BODY_BYTES: usize = 72 * 1024 * 1024;

type Routes = OpenApiRouter<Arc<App>>;
type AppState = axum::extract::State<Arc<App>>;
type Response<T> = Result<T, Failure>;

fn api() -> Routes {
    OpenApiRouter::new()
        .routes(routes!(health))
        .merge(accounts::routes())
        .merge(projects::routes())
        .merge(sharing::routes())
        .merge(chat::routes())
        .merge(tools::routes())
        .merge(database::routes())
        .merge(catalog::routes())
        .merge(runs::routes())
        .merge(cards::routes())
        .merge(threads::routes())
        .merge(uploads::routes())
        .merge(statements::routes())
        .merge(files::routes())
        .merge(versions::routes())
        .merge(site::routes())
        .merge(secrets::routes())
        .merge(automations::routes())
        .merge(studio::routes())
}

pub fn router(app: Arc<App>) -> Router {
    Router::from(api())
        .route("/openapi.json", get(async || Json(description::complete(api().into_openapi()))))
        .route("/mcp", any(mcp::serve))
        .merge(studio::files())
        .fallback(async || Failure::from(no_such_route()))
        .method_not_allowed_fallback(async || {
            (StatusCode::METHOD_NOT_ALLOWED, Json(Problem { error: no_such_route() }))
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(app.clone(), studio::refuse_other_pages))
        .with_state(app)
}

fn no_such_route() -> Error {
    Error::not_found("no_such_route", "No route has this path and method.")
        .hint("They are listed at /openapi.json.")
}

/// Says that the server is up. Needs no key.
#[utoipa::path(get, path = "/healthz", responses((status = OK, body = Value), (status = "default", body = Problem)))]
async fn health() -> Json<Value> {
    Json(json!({"ok": true, "version": env!("CARGO_PKG_VERSION")}))
}
