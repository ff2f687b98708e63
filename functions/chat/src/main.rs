//! The Lambda behind the streaming function URL: the local server's router, within an invocation's limits.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, SystemTime},
};

use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    http::{StatusCode, header},
    response::Response,
};
use futures::{StreamExt, stream};
use lambda_http::{Request, RequestExt, run_with_streaming_response, service_fn};
use shopwright_app::{
    App,
    http::{StreamDeadline, router},
};
use shopwright_aws::Stack;
use tokio::time::{Instant, timeout_at};
use tower::ServiceExt;

/// Time enough to tell a client to rejoin before Lambda cuts its stream.
const MARGIN: Duration = Duration::from_secs(5);
/// How long an invocation may take under `cargo lambda watch`, whose deadlines lie in 1970.
const UNDATED: Duration = Duration::from_mins(10);

#[tokio::main]
async fn main() -> Result<(), lambda_http::Error> {
    shopwright_aws::init_logs();
    let app = Stack::load("chat").await?.app()?;
    let router = router(app.clone());
    run_with_streaming_response(service_fn(|request| respond(app.clone(), router.clone(), request))).await
}

async fn respond(app: Arc<App>, router: Router, mut request: Request) -> Result<Response, Infallible> {
    let left = request.lambda_context().deadline().duration_since(SystemTime::now()).unwrap_or(UNDATED);
    let deadline = Instant::now() + left.saturating_sub(MARGIN);
    request.extensions_mut().insert(StreamDeadline(deadline));
    // A 304 could have no body.
    request.headers_mut().remove(header::IF_NONE_MATCH);
    let response = with_a_body(router.oneshot(request).await?);

    // Lambda freezes the process when the body ends, so it ends only once no run is being driven.
    let drivers_done = stream::once(async move { timeout_at(deadline, app.idle()).await });
    let nothing_more = drivers_done.filter_map(async |_| None::<Result<Bytes, axum::Error>>);
    Ok(response.map(|body| Body::from_stream(body.into_data_stream().chain(nothing_more))))
}

/// A streamed response with no bytes can hang, or lose its headers.
fn with_a_body(mut response: Response) -> Response {
    if response.body().is_end_stream() {
        *response.body_mut() = Body::from("\n");
        response.headers_mut().remove(header::CONTENT_LENGTH);
        if response.status() == StatusCode::NO_CONTENT {
            *response.status_mut() = StatusCode::OK;
        }
    }
    response
}
