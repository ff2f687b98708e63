//! The HTTP API, from the outside.

use futures::{Stream, StreamExt, future::ready};
use reqwest::{Method, RequestBuilder, Response};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_protocol::{Context, Error, Event, Result};
use sse_stream::SseStream;
use url::{Host, Url};

pub(crate) struct Client {
    http: reqwest::Client,
    url: Url,
    key: SecretString,
}

impl Client {
    pub(crate) fn new(url: Url, key: &str) -> Result<Self> {
        let mut http = reqwest::Client::builder();
        if url.scheme() == "http" {
            // Loading the system's certificates would take longer than most commands do.
            http = http.tls_certs_only([]);
        }
        if matches!(url.host(), Some(Host::Ipv4(address)) if address.is_loopback()) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build().context("making an HTTP client")?, url, key: key.into() })
    }

    /// A request to `/v1/…`. Each segment stays one segment, whatever it holds.
    pub(crate) fn request(&self, method: Method, segments: &[&str]) -> RequestBuilder {
        self.at(method, &[&["v1"], segments].concat())
    }

    pub(crate) fn mcp(&self) -> RequestBuilder {
        self.at(Method::POST, &["mcp"])
    }

    fn at(&self, method: Method, segments: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        self.http.request(method, url).bearer_auth(self.key.expose_secret())
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, segments: &[&str]) -> Result<T> {
        self.fetch(self.request(Method::GET, segments)).await
    }

    pub(crate) async fn post<T: DeserializeOwned>(
        &self,
        segments: &[&str],
        body: &impl Serialize,
    ) -> Result<T> {
        self.fetch(self.request(Method::POST, segments).json(body)).await
    }

    pub(crate) async fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.send(request).await?.json().await.map_err(|fault| self.unreachable(fault))
    }

    /// Sends a file around the API, whose requests may be too small for it. Gives its `attachment:` URL.
    pub(crate) async fn upload(&self, project: &str, name: &str, file: Vec<u8>) -> Result<String> {
        #[derive(Deserialize)]
        struct Upload {
            upload_url: String,
            url: String,
        }

        let described = serde_json::json!({"name": name, "size": file.len()});
        let Upload { upload_url, url } = loop {
            match self.post(&["projects", project, "uploads"], &described).await {
                Err(Error { retry_after: Some(seconds @ ..=60), .. }) => {
                    tokio::time::sleep(std::time::Duration::from_secs(seconds.into())).await
                }
                opened => break opened?,
            }
        };
        let target = self.url.join(&upload_url).context("reading an upload's address")?;
        self.send(self.http.put(target).body(file)).await?;
        Ok(url)
    }

    /// A public file below this client's address.
    pub(crate) async fn download(&self, segments: impl Iterator<Item = &str>) -> Result<bytes::Bytes> {
        let mut url = self.url.clone();
        url.path_segments_mut().ok().context("the address has no path")?.pop_if_empty().extend(segments);
        self.send(self.http.get(url)).await?.bytes().await.map_err(|fault| self.unreachable(fault))
    }

    /// The response, or the server's own error.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response> {
        #[derive(Deserialize)]
        struct Problem {
            error: Error,
        }

        let response = request.send().await.map_err(|fault| self.unreachable(fault))?;
        match response.error_for_status_ref() {
            Ok(_) => Ok(response),
            Err(fault) => {
                Err(response.json().await.map_or_else(|_| self.unreachable(fault), |p: Problem| p.error))
            }
        }
    }

    fn unreachable(&self, fault: reqwest::Error) -> Error {
        Error::unavailable(
            "server_unreachable",
            format_args!("No answer from {}: {}", self.url, fault.without_url()),
        )
        .hint("Check the address, and that Shopwright is running there.")
    }
}

/// A run's events, until its stream ends or breaks. Kinds of event that are newer than we are are passed over.
pub(crate) fn events(response: Response) -> impl Stream<Item = Event> {
    SseStream::from_bytes_stream(response.bytes_stream())
        .take_while(|message| ready(message.is_ok()))
        .filter_map(|message| {
            ready(message.ok().and_then(|message| serde_json::from_str(&message.data?).ok()))
        })
}
