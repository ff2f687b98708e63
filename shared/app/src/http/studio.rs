//! The studio's files, and what it asks before anyone has a project: how to sign in, and which models there are.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, Uri, header},
    middleware::Next,
    response::Response as Reply,
    routing::get,
};
use serde::Serialize;
use shopwright_protocol::{Error, Tier};
use shopwright_studio::Reach;
use url::Url;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{AppState, Response, Routes, caller::Caller, extract::Json, no_such_route};
use crate::{
    App,
    accounts::sign_in::{Authorization, Grant},
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(describe_server))
        .routes(routes!(list_models))
        .routes(routes!(begin_sign_in))
        .routes(routes!(finish_sign_in))
}

pub(super) fn files() -> Router<Arc<App>> {
    Router::new().route("/", get(page)).route("/licenses.txt", get(file)).route("/assets/{name}", get(file))
}

async fn page(State(app): AppState) -> Response<Reply> {
    // Signing an address stores nothing, and every upload's has the same origin.
    let upload = app.storage.blobs.upload_url("studio", 1).await?;
    let uploads = upload.and_then(|url| Url::parse(&url).ok()).map(|url| url.origin().ascii_serialization());
    let reach = Reach { uploads, local_previews: app.local.is_some() };
    Ok(shopwright_studio::page(reach).ok_or_else(no_such_route)?)
}

async fn file(uri: Uri) -> Response<Reply> {
    Ok(shopwright_studio::file(uri.path().trim_start_matches('/')).ok_or_else(no_such_route)?)
}

/// Any page that the owner visits can send requests to their machine. It has no key, and gets no further than this.
pub(super) async fn refuse_other_pages(
    State(app): AppState,
    request: Request,
    next: Next,
) -> Response<Reply> {
    if app.local.is_some() && is_from_another_page(request.headers()) {
        let refusal = Error::forbidden("foreign_origin", "A page on another origin cannot use this server.");
        return Err(refusal.hint("Call it from a program, or through your own page's server.").into());
    }
    Ok(next.run(request).await)
}

/// A proxy may have changed `Host`, so the browser's own word counts first.
fn is_from_another_page(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    text(header::ORIGIN.as_str()).is_some_and(|origin| {
        let authority = origin.split_once("://").map_or(origin, |(_, authority)| authority);
        text("sec-fetch-site") != Some("same-origin") && text(header::HOST.as_str()) != Some(authority)
    })
}

#[derive(Serialize, ToSchema)]
struct ServerView {
    /// It is one process, which has repositories, databases and a host of its own.
    local: bool,
    oidc: bool,
    /// Signing up with OIDC takes no invitation.
    open_signup: bool,
}

/// Says how to sign in here. Needs no key.
#[utoipa::path(get, path = "/v1/server", responses((status = OK, body = ServerView)))]
async fn describe_server(State(app): AppState) -> Json<ServerView> {
    let open_signup = app.settings.access.open_signup;
    Json(ServerView { local: app.local.is_some(), oidc: app.oidc.is_some(), open_signup })
}

#[derive(Serialize, ToSchema)]
struct ModelsView {
    tiers: Option<Tiers>,
    /// Why there are none.
    problem: Option<Error>,
}

#[derive(Serialize, ToSchema)]
struct Tiers {
    simple: String,
    medium: String,
    complex: String,
}

/// Names the model of each tier, or says how to set them up.
#[utoipa::path(get, path = "/v1/models", responses((status = OK, body = ModelsView)))]
async fn list_models(State(app): AppState, _: Caller) -> Json<ModelsView> {
    let tiers = app.models().map(|models| {
        let id = |tier| models.for_tier(tier).id.clone();
        Tiers { simple: id(Tier::Simple), medium: id(Tier::Medium), complex: id(Tier::Complex) }
    });
    Json(ModelsView { problem: tiers.as_ref().err().cloned(), tiers: tiers.ok() })
}

#[derive(Serialize, ToSchema)]
struct SignInPage {
    url: String,
}

/// Gives the OIDC provider's sign-in page, for the authorization code flow with PKCE. Needs no key.
#[utoipa::path(post, path = "/v1/oidc/authorize", request_body = Authorization, responses((status = OK, body = SignInPage)))]
async fn begin_sign_in(State(app): AppState, Json(asked): Json<Authorization>) -> Response<Json<SignInPage>> {
    Ok(Json(SignInPage { url: asked.page(&app).await?.into() }))
}

#[derive(Serialize, ToSchema)]
struct IdToken {
    /// Serves as a key until it expires.
    token: String,
}

/// Exchanges the code that the provider sent back. Needs no key.
#[utoipa::path(post, path = "/v1/oidc/token", request_body = Grant, responses((status = OK, body = IdToken)))]
async fn finish_sign_in(State(app): AppState, Json(grant): Json<Grant>) -> Response<Json<IdToken>> {
    Ok(Json(IdToken { token: grant.redeem(&app).await? }))
}
