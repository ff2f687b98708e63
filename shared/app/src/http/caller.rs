//! Who is calling, and which project they mean.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, header, request::Parts},
};
use shopwright_protocol::{Context, Result};

use super::{error::Failure, extract::Path};
use crate::{App, accounts, records::project::Project};

/// The request's key or token, which nothing has checked yet.
pub(super) struct Bearer(pub(super) String);

impl<S: Sync> FromRequestParts<S> for Bearer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(Self(bearer_token(&parts.headers).ok_or_else(accounts::bad_key)?.into()))
    }
}

pub(super) struct Caller {
    pub(super) user: String,
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Bearer(token) = Bearer::from_request_parts(parts, app).await?;
        let (user, ()) = accounts::authenticate(app, &token, async |_| Ok(())).await?;
        Ok(Self { user })
    }
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// A caller, and the project that the route's `{project}` names, which they may use.
pub(super) struct InProject {
    pub(super) user: String,
    pub(super) project: Project,
}

impl FromRequestParts<Arc<App>> for InProject {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Path(names) = Path::<HashMap<String, String>>::from_request_parts(parts, app).await?;
        let named = names.get("project").context("the route has no project")?;
        let Bearer(token) = Bearer::from_request_parts(parts, app).await?;
        let find = |user: String| async move { Project::for_user(app, &user, named).await };
        let (user, project) = accounts::authenticate(app, &token, find).await?;
        Ok(Self { user, project })
    }
}
