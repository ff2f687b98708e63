//! The Model Context Protocol over HTTP. It keeps no session, so any Lambda can answer any request.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Request, State},
    response::Response,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use super::{AppState, caller::Caller};
use crate::mcp::Assistant;

pub(super) async fn serve(State(app): AppState, Caller { user }: Caller, request: Request) -> Response {
    // The check on `Host` guards servers that need no key, and a stack's own name is not known to it.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let assistant = move || Ok(Assistant { app: app.clone(), user: user.clone() });
    let service = StreamableHttpService::new(assistant, Arc::new(NeverSessionManager::default()), config);
    service.handle(request).await.map(Body::new)
}
