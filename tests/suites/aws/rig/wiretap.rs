//! A proxy in front of ministack, which records every call and can make one go wrong as AWS would.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use serde_json::Value;
use shopwright_standins::{Faults, Server};

#[derive(Clone, Debug)]
pub struct Call {
    /// `chat` or `worker`, `presigned` for a URL that one of them signed, or `operator`.
    pub caller: &'static str,
    /// `Query`, `SendMessage` and so on. For the REST services: `S3 GET`, `Invoke`.
    pub operation: String,
    pub headers: HeaderMap,
    /// `Null` unless it was JSON.
    pub body: Value,
    pub request_bytes: usize,
    pub response_bytes: usize,
    pub began: Instant,
    pub ended: Instant,
    pub denied: bool,
}

pub enum Fault {
    /// The call is not passed on, and gets this error with a status of 400.
    Refuse(Value),
    /// The call takes effect, but gets a status of 500.
    LoseReply,
}

pub struct Wiretap {
    /// Those that any HTTP service can have. A request that meets one may go unrecorded.
    pub faults: Faults,
    server: Server,
    shared: Arc<Shared>,
}

struct Shared {
    upstream: String,
    http: reqwest::Client,
    calls: Mutex<Vec<Call>>,
    faults: Mutex<VecDeque<Fault>>,
    delay: Mutex<Duration>,
}

impl Wiretap {
    pub async fn start(upstream: String) -> Self {
        let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
        let (calls, faults, delay) = Default::default();
        let shared = Arc::new(Shared { upstream, http, calls, faults, delay });
        let router = Router::new().fallback(relay).layer(DefaultBodyLimit::disable());
        let faults = Faults::default();
        Self { server: Server::start(faults.around(router.with_state(shared.clone()))).await, faults, shared }
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn calls(&self) -> Vec<Call> {
        self.shared.calls.lock().clone()
    }

    /// The calls since the last time that they were taken.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.shared.calls.lock())
    }

    /// From now on each call takes this much longer.
    pub fn delay(&self, delay: Duration) {
        *self.shared.delay.lock() = delay;
    }

    /// Each of the next calls meets one of these.
    pub fn inject(&self, faults: impl IntoIterator<Item = Fault>) {
        self.shared.faults.lock().extend(faults);
    }
}

async fn relay(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut call = describe(&method, &uri, &headers, &body);
    let fault = shared.faults.lock().pop_front();
    if let Some(Fault::Refuse(error)) = fault {
        shared.calls.lock().push(call);
        return (StatusCode::BAD_REQUEST, error.to_string()).into_response();
    }
    let delay = *shared.delay.lock();
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    let request =
        shared.http.request(method, format!("{}{uri}", shared.upstream)).headers(headers).body(body);
    let Ok(answer) = request.send().await else { return StatusCode::BAD_GATEWAY.into_response() };
    let (status, mut headers) = (answer.status(), answer.headers().clone());
    let body = answer.bytes().await.unwrap_or_default();
    headers.remove("transfer-encoding");

    (call.response_bytes, call.ended) = (body.len(), Instant::now());
    call.denied = status == StatusCode::FORBIDDEN
        || (status.is_client_error() && String::from_utf8_lossy(&body).contains("AccessDenied"));
    shared.calls.lock().push(call);
    match fault {
        Some(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        None => (status, headers, Body::from(body)).into_response(),
    }
}

fn describe(method: &Method, uri: &Uri, headers: &HeaderMap, body: &Bytes) -> Call {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let caller = match header("x-amz-user-agent") {
        agent if agent.contains("app/shopwright-chat") => "chat",
        agent if agent.contains("app/shopwright-worker") => "worker",
        _ if uri.query().is_some_and(|query| query.contains("X-Amz-Signature")) => "presigned",
        _ => "operator",
    };
    let operation = match header("x-amz-target").split_once('.') {
        Some((_, operation)) => operation.to_owned(),
        None if uri.path().ends_with("invocations") => "Invoke".to_owned(),
        None => format!("S3 {method}"),
    };
    Call {
        caller,
        operation,
        headers: headers.clone(),
        body: serde_json::from_slice(body).unwrap_or_default(),
        request_bytes: body.len(),
        response_bytes: 0,
        began: Instant::now(),
        ended: Instant::now(),
        denied: false,
    }
}
