//! axum's extractors, with rejections in the shape of every other error.

use axum::{
    body::Bytes,
    extract::{
        FromRequest, FromRequestParts, Request,
        rejection::{BytesRejection, PathRejection, QueryRejection},
    },
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::{Serialize, de::DeserializeOwned};
use shopwright_protocol::Error;

use super::{MAX_BODY_BYTES, error::Failure};

/// A JSON body. Its content type is not checked: credentials are never sent by a browser unasked, so
/// there is nothing to forge, and `curl -d` works.
pub(super) struct Json<T>(pub(super) T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Json<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let body = Bytes::from_request(request, state).await?;
        let axum::Json(value) =
            axum::Json::from_bytes(&body).map_err(|fault| bad_request(fault.body_text()))?;
        Ok(Self(value))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Failure))]
pub(super) struct Path<T>(pub(super) T);

impl From<PathRejection> for Failure {
    fn from(rejection: PathRejection) -> Self {
        bad_request(rejection.body_text()).into()
    }
}

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Failure))]
pub(super) struct Query<T>(pub(super) T);

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        bad_request(rejection.body_text()).into()
    }
}

impl From<BytesRejection> for Failure {
    fn from(rejection: BytesRejection) -> Self {
        if rejection.status() != StatusCode::PAYLOAD_TOO_LARGE {
            return bad_request(rejection.body_text()).into();
        }
        let fault = format!("A request can be {} MB at most.", MAX_BODY_BYTES / (1024 * 1024));
        Error::too_large("request_too_large", fault).hint("Send less at once.").into()
    }
}

pub(super) fn bad_request(fault: impl std::fmt::Display) -> Error {
    Error::invalid("bad_request", fault).hint("The request's form is described at /openapi.json.")
}
