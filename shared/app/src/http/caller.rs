//! Who is calling, and which project they mean.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};
use shopwright_protocol::{Context, Error, Result};

use super::{error::Failure, extract::Path};
use crate::{App, records::project::Project};

/// The one user of a local process.
const LOCAL_OWNER: &str = "owner";

pub(super) struct Caller {
    pub(super) user: String,
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let authorization = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let token = authorization
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let user = token.and_then(|(_, token)| authenticate(app, token.trim()));
        Ok(Self { user: user.ok_or_else(unauthorized)? })
    }
}

fn authenticate(app: &App, token: &str) -> Option<String> {
    // Comparing digests gives away nothing of the key by how long it takes.
    let owner_key = app.local.as_ref()?.owner_key.expose_secret();
    (Sha256::digest(token) == Sha256::digest(owner_key)).then(|| LOCAL_OWNER.into())
}

fn unauthorized() -> Error {
    Error::unauthorized("bad_key", "The API key is missing or wrong.")
        .hint("Send `Authorization: Bearer KEY`. `shopwright serve` says where the local key is.")
}

/// A caller, and the project that the route's `{project}` names, which they may use.
pub(super) struct InProject {
    pub(super) user: String,
    pub(super) project: Project,
}

impl FromRequestParts<Arc<App>> for InProject {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Caller { user } = Caller::from_request_parts(parts, app).await?;
        let Path(names) = Path::<HashMap<String, String>>::from_request_parts(parts, app).await?;
        let project =
            Project::for_user(app, &user, names.get("project").context("the route has no project")?).await?;
        Ok(Self { user, project })
    }
}
