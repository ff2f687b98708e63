//! What visitors get. Nothing is really built: a deploy serves its `public/` files, and a page for any other path.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{StatusCode, Uri},
    response::{Html, IntoResponse, Response},
};

use super::{Account, Deploy, Fate, Shared};

pub(super) async fn published(State(shared): State<Arc<Shared>>, uri: Uri) -> Response {
    let account = shared.account.lock();
    let position = account.deploys.iter().position(|deploy| Some(&deploy.id) == account.published.as_ref());
    let up_to_published = &account.deploys[..position.map_or(0, |position| position + 1)];
    serve(
        &account,
        up_to_published.iter().rfind(|deploy| !deploy.draft && deploy.fate != Fate::Stale),
        uri.path(),
    )
}

pub(super) async fn latest_draft(State(shared): State<Arc<Shared>>, uri: Uri) -> Response {
    let account = shared.account.lock();
    serve(
        &account,
        account.deploys.iter().rfind(|deploy| deploy.draft && deploy.state == "ready"),
        uri.path(),
    )
}

fn serve(account: &Account, deploy: Option<&Deploy>, path: &str) -> Response {
    if account.is_private {
        return (StatusCode::UNAUTHORIZED, Html("<h1>Log in to Netlify</h1>")).into_response();
    }
    let Some(deploy) = deploy else { return StatusCode::NOT_FOUND.into_response() };
    if matches!(deploy.fate, Fate::Crashes(broken) if broken == path) {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    }
    if let Some(file) = deploy.files.get(&format!("public{path}")) {
        return file.clone().into_response();
    }
    let config = deploy.files.get("next.config.ts").map(|config| String::from_utf8_lossy(config));
    let commit = deploy
        .variables
        .get("SHOP_COMMIT")
        .filter(|_| config.is_some_and(|text| text.contains("X-Shop-Commit")));
    (commit.map(|commit| [("x-shop-commit", commit.clone())]), Html(format!("<h1>{}</h1>", deploy.id)))
        .into_response()
}
