//! Signing up, keys, and what operators do to users.

use axum::{extract::State, http::HeaderMap};
use serde::{Deserialize, Serialize};
use shopwright_protocol::Error;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    access::Operator,
    caller::{Caller, bearer_token},
    extract::{Json, Path},
};
use crate::accounts::{
    User,
    invitations::{self, Account, Terms},
    keys::{self, IssuedKey, KeyInfo},
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_up))
        .routes(routes!(get_account))
        .routes(routes!(create_key, list_keys))
        .routes(routes!(revoke_key))
        .routes(routes!(invite))
        .routes(routes!(list_users))
        .routes(routes!(suspend_user))
        .routes(routes!(replace_keys))
}

#[derive(Deserialize, ToSchema)]
struct SignUp {
    name: String,
    invitation: Option<String>,
}

/// Makes an account. With no `Authorization` it gets a key; with an OIDC token there, it is that token's.
#[utoipa::path(post, path = "/v1/signup", request_body = SignUp, responses((status = OK, body = Account)))]
async fn sign_up(
    State(app): AppState,
    headers: HeaderMap,
    Json(new): Json<SignUp>,
) -> Response<Json<Account>> {
    // A client may still send the key of another account, or one that was revoked.
    let oidc_token = bearer_token(&headers).filter(|token| token.contains('.'));
    Ok(Json(invitations::sign_up(&app, &new.name, new.invitation.as_deref(), oidc_token).await?))
}

/// Says who the caller is.
#[utoipa::path(get, path = "/v1/me", responses((status = OK, body = User)))]
async fn get_account(State(app): AppState, caller: Caller) -> Response<Json<User>> {
    Ok(Json(User::load(&app, &caller.user).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewKey {
    #[serde(default)]
    label: String,
}

/// Makes another key for the caller.
#[utoipa::path(post, path = "/v1/keys", request_body = NewKey, responses((status = OK, body = IssuedKey)))]
async fn create_key(
    State(app): AppState,
    caller: Caller,
    Json(new): Json<NewKey>,
) -> Response<Json<IssuedKey>> {
    Ok(Json(keys::create(&app, &caller.user, new.label.trim()).await?))
}

/// Lists the caller's keys, without the keys themselves.
#[utoipa::path(get, path = "/v1/keys", responses((status = OK, body = Vec<KeyInfo>)))]
async fn list_keys(State(app): AppState, caller: Caller) -> Response<Json<Vec<KeyInfo>>> {
    Ok(Json(keys::list(&app, &caller.user).await?))
}

/// Revokes one of the caller's keys, at once.
#[utoipa::path(delete, path = "/v1/keys/{key}", params(("key" = String, Path)), responses((status = OK, body = KeyInfo)))]
async fn revoke_key(State(app): AppState, caller: Caller, Path(id): Path<String>) -> Response<Json<KeyInfo>> {
    Ok(Json(keys::revoke(&app, &caller.user, &id).await?))
}

#[derive(Serialize, ToSchema)]
struct Invitation {
    invitation: String,
}

/// Makes an invitation, which is good once, for a week.
#[utoipa::path(post, path = "/v1/admin/invitations", request_body = Terms, responses((status = OK, body = Invitation)))]
async fn invite(State(app): AppState, _: Operator, Json(terms): Json<Terms>) -> Response<Json<Invitation>> {
    Ok(Json(Invitation { invitation: invitations::invite(&app, &terms).await? }))
}

/// Lists every user.
#[utoipa::path(get, path = "/v1/admin/users", responses((status = OK, body = Vec<User>)))]
async fn list_users(State(app): AppState, _: Operator) -> Response<Json<Vec<User>>> {
    Ok(Json(User::all(&app).await?))
}

#[derive(Deserialize, ToSchema)]
struct Standing {
    suspended: bool,
}

/// Suspends a user, whose keys and tokens then open nothing, or lets them back in.
#[utoipa::path(put, path = "/v1/admin/users/{user}", params(("user" = String, Path)), request_body = Standing, responses((status = OK, body = User)))]
async fn suspend_user(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
    Json(Standing { suspended }): Json<Standing>,
) -> Response<Json<User>> {
    let user = User::load(&app, &name).await?;
    if user.name == operator.user {
        let refusal = Error::invalid("cannot_suspend", "You cannot suspend yourself.");
        return Err(refusal.hint("Have another operator do it.").into());
    }
    Ok(Json(user.set_suspended(&app, suspended).await?))
}

/// For a user who has lost their key: revokes all of theirs, and makes one to hand to them.
#[utoipa::path(post, path = "/v1/admin/users/{user}/key", params(("user" = String, Path)), responses((status = OK, body = IssuedKey)))]
async fn replace_keys(
    State(app): AppState,
    _: Operator,
    Path(name): Path<String>,
) -> Response<Json<IssuedKey>> {
    Ok(Json(keys::replace_all(&app, &User::load(&app, &name).await?).await?))
}
