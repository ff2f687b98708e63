//! A server that keeps what it is sent, and answers as a test tells it to.

use std::sync::Arc;

use axum::{
    Json, Router,
    http::{StatusCode, request::Parts},
};
use parking_lot::Mutex;
use serde_json::Value;

use crate::Server;

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    pub path: String,
    pub authorization: String,
    pub body: String,
}

pub struct Inbox {
    received: Arc<Mutex<Vec<Received>>>,
    server: Server,
}

impl Inbox {
    /// `answer` is given all that has come so far, the request in hand last.
    pub async fn start(answer: fn(&[Received]) -> (u16, Value)) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let kept = received.clone();
        let take = async move |request: Parts, body: String| {
            let authorization = request.headers.get("authorization").and_then(|value| value.to_str().ok());
            let (method, path) = (request.method.to_string(), request.uri.path().into());
            let mut kept = kept.lock();
            kept.push(Received {
                method,
                path,
                authorization: authorization.unwrap_or_default().into(),
                body,
            });
            let (status, reply) = answer(&kept);
            (StatusCode::from_u16(status).expect("a status"), Json(reply))
        };
        Self { received, server: Server::start(Router::new().fallback(take)).await }
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }
}
