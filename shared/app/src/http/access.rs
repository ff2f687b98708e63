//! Callers with more rights than a collaborator has.

use std::sync::Arc;

use axum::{extract::FromRequestParts, http::request::Parts};
use shopwright_protocol::Error;

use super::{
    Response,
    caller::{Caller, InProject},
    error::Failure,
};
use crate::{App, accounts::User, records::project::Project};

/// A caller who runs this server.
pub(super) struct Operator {
    pub(super) user: String,
}

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Response<Self> {
        let Caller { user } = Caller::from_request_parts(parts, app).await?;
        if User::load(app, &user).await?.operator {
            return Ok(Self { user });
        }
        let refusal = Error::forbidden("operators_only", "Only an operator of this server can do that.");
        Err(refusal.hint("Use the key that deploying printed.").into())
    }
}

/// The project that the route's `{project}` names, if the caller owns it.
pub(super) struct OwnedProject {
    pub(super) project: Project,
}

impl FromRequestParts<Arc<App>> for OwnedProject {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Response<Self> {
        let InProject { user, project } = InProject::from_request_parts(parts, app).await?;
        project.ensure_owner(&user)?;
        Ok(Self { project })
    }
}
