//! A client of the HTTP API, wherever it is served.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::{Answer, Streaming};

#[derive(Clone)]
pub struct Api {
    pub url: String,
    pub key: String,
    http: reqwest::Client,
}

impl Api {
    pub fn new(url: &str, key: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { url: url.trim_end_matches('/').into(), key: key.into(), http }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).bearer_auth(&self.key)
    }

    /// The status and the JSON body.
    pub async fn send(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, path);
        let response = if body.is_null() { request } else { request.json(&body) }.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    /// The body of a request that must succeed.
    pub async fn get(&self, path: &str) -> Value {
        expect_success(self.send(Method::GET, path, Value::Null).await)
    }

    /// The body of a request that must succeed.
    pub async fn post(&self, path: &str, body: Value) -> Value {
        expect_success(self.send(Method::POST, path, body).await)
    }

    pub async fn stream(&self, path: &str) -> Streaming {
        Streaming::from(self.request(Method::GET, path).send().await.unwrap()).await
    }

    pub async fn post_for_stream(&self, path: &str, body: &Value) -> Streaming {
        Streaming::from(self.request(Method::POST, path).json(body).send().await.unwrap()).await
    }

    /// A chat request in the thread `main`, pinned to build mode and the medium tier.
    pub fn message(text: &str) -> Value {
        let message = json!({"role": "user", "parts": [{"type": "text", "text": text}]});
        json!({"id": "main", "messages": [message], "mode": "build", "tier": "medium"})
    }

    pub async fn start(&self, project: &str, body: &Value) -> Streaming {
        self.post_for_stream(&format!("/v1/projects/{project}/chat"), body).await
    }

    pub async fn chat(&self, project: &str, text: &str) -> Answer {
        self.start(project, &Self::message(text)).await.finish().await
    }

    pub async fn tool(&self, project: &str, name: &str, arguments: Value) -> Answer {
        self.post_for_stream(&format!("/v1/projects/{project}/tools/{name}"), &arguments).await.finish().await
    }

    /// Accepts the card that a run ended on, and follows the run that this starts.
    pub async fn approve(&self, run: &str) -> Answer {
        self.post_for_stream(&format!("/v1/runs/{run}/accept"), &json!({})).await.finish().await
    }

    pub async fn cancel(&self, run: &str) {
        self.post(&format!("/v1/runs/{run}/cancel"), Value::Null).await;
    }
}

fn expect_success((status, body): (u16, Value)) -> Value {
    assert!((200..300).contains(&status), "{status}: {body}");
    body
}
