//! The HTTP side of a call: one POST, and its stream of events.

use std::{
    fmt, io,
    pin::pin,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures::{StreamExt, stream};
use reqwest::{
    Client, Response,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue},
    redirect,
};
use secrecy::{ExposeSecret, SecretString};
use shopwright_protocol::{Context, Error, Finish, Result};
use sse_stream::SseByteStream;
use tokio::time::timeout;
use url::Url;

use crate::{
    draft::Draft,
    settings::Provider,
    wire::{Decode, Flow},
};

/// The cap on one event, and on all that a model writes in one reply.
const MAX_BYTES: usize = 8 << 20;
const MAX_ERROR_BYTES: usize = 64 << 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Probes find a dead connection during the wait for the first word, which has no deadline.
const PROBE_INTERVAL: Duration = Duration::from_secs(30);
/// A connection that closes this soon, with no answer, had been kept past its life, as llama.cpp's always
/// are. The request was not served, so sending it on a new one is still the same attempt.
const STALE_WITHIN: Duration = Duration::from_secs(2);
/// How long the end of a finished response is awaited, so that its connection can be used again.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    Anthropic,
    Responses,
    Chat,
}

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub provider: Provider,
    pub api: Api,
    url: Url,
    key: Option<SecretString>,
    /// How long a reply that has begun may stay silent.
    stall: Duration,
    client: Client,
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The model provider at {}", self.url.origin().ascii_serialization())
    }
}

impl Endpoint {
    pub(crate) fn new(
        provider: Provider,
        api: Api,
        base: &Url,
        key: Option<SecretString>,
        stall: Duration,
    ) -> Result<Self> {
        let mut client = Client::builder()
            .default_headers(headers(provider, api, key.as_ref())?)
            .user_agent(concat!("shopwright/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .tcp_keepalive(PROBE_INTERVAL)
            .http2_keep_alive_interval(PROBE_INTERVAL);
        if is_loopback(base) {
            client = client.no_proxy();
            if base.scheme() == "http" {
                // Reading the system's certificates is most of the cost of starting.
                client = client.tls_certs_only([]);
            }
        }
        let client = client.build().context("starting the model client")?;
        Ok(Self { provider, api, url: route(api, base), key, stall, client })
    }

    pub(crate) fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub(crate) fn without_key(&self, words: &str) -> String {
        match &self.key {
            // Local servers take any key, and one such as "x" is no secret.
            Some(key) if key.expose_secret().len() > 5 => words.replace(key.expose_secret(), "[key]"),
            _ => words.into(),
        }
    }

    /// Sends the request and reads its events into the draft, up to the proper end.
    pub(crate) async fn exchange(
        &self,
        body: Vec<u8>,
        decode: Decode,
        draft: &mut Draft<'_>,
    ) -> Result<Finish> {
        let response = self.open(body).await?;
        let watch = &Watch::default();
        let chunks = stream::try_unfold(response, |mut response| async move {
            let chunk = watch.next_chunk(&mut response, self.stall).await?;
            io::Result::Ok(chunk.map(|chunk| (chunk, response)))
        });
        // Boxed, because the compiler cannot otherwise tell that this future is `Send`.
        let mut events = pin!(SseByteStream::new(chunks.boxed()));
        let broken = loop {
            let data = match events.next().await {
                Some(Ok(event)) => event.data.unwrap_or_default(),
                Some(Err(cause)) => break Some(cause),
                None => break None,
            };
            watch.since_event.store(0, Relaxed);
            if data.is_empty() {
                continue;
            }
            if decode(&data, draft).map_err(|fault| self.fault(fault))? == Flow::End {
                timeout(DRAIN_TIMEOUT, events.next()).await.ok();
                return Ok(*draft.finish.get_or_insert(Finish::Complete));
            }
            if draft.bytes > MAX_BYTES {
                return Err(self.oversized());
            }
            watch.begun.store(draft.bytes > 0, Relaxed);
        };
        // Once the provider has said why the reply ends, only bookkeeping can have been lost.
        draft.finish.ok_or_else(|| self.interruption(broken))
    }

    async fn open(&self, body: Vec<u8>) -> Result<Response> {
        let body = Bytes::from(body);
        let post = || self.client.post(self.url.clone()).body(body.clone()).send();
        let started = Instant::now();
        let sent = match post().await {
            Err(cause) if !cause.is_connect() && started.elapsed() < STALE_WITHIN => post().await,
            sent => sent,
        };
        let mut response = sent.map_err(|cause| self.unreachable(cause))?;
        let media_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_document = media_type.is_some_and(|name| name.contains("json") || name.contains("html"));
        if response.status().is_success() && !is_document {
            return Ok(response);
        }
        let mut said = Vec::new();
        while said.len() < MAX_ERROR_BYTES
            && let Ok(Ok(Some(chunk))) = timeout(CONNECT_TIMEOUT, response.chunk()).await
        {
            said.extend_from_slice(&chunk);
        }
        Err(self.refusal(response.status().as_u16(), response.headers(), &said))
    }

    fn interruption(&self, cause: Option<sse_stream::Error>) -> Error {
        let kind = match cause {
            Some(sse_stream::Error::Body(cause)) => cause.downcast_ref().map(io::Error::kind),
            Some(cause) => return self.unreadable(&cause.to_string()),
            None => None,
        };
        let error = match kind {
            Some(io::ErrorKind::FileTooLarge) => return self.oversized(),
            Some(io::ErrorKind::TimedOut) => Error::unavailable(
                "model_stalled",
                format_args!("{self} fell silent for {:?} in the middle of its answer.", self.stall),
            ),
            _ => Error::unavailable("model_stream_cut", format_args!("{self} broke off its answer.")),
        };
        error.hint("Send the message again.")
    }

    fn oversized(&self) -> Error {
        let message = format!("{self} sent more than {} MB in one event or reply.", MAX_BYTES >> 20);
        Error::too_large("model_reply_too_large", message).hint("Ask for less at once.")
    }
}

/// The limits that are kept on bytes, below the parser of events.
#[derive(Default)]
struct Watch {
    begun: AtomicBool,
    since_event: AtomicUsize,
}

impl Watch {
    async fn next_chunk(&self, response: &mut Response, stall: Duration) -> io::Result<Option<Bytes>> {
        if self.since_event.load(Relaxed) > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let chunk = match self.begun.load(Relaxed) {
            true => timeout(stall, response.chunk()).await?,
            false => response.chunk().await,
        };
        let chunk = chunk.map_err(io::Error::other)?;
        self.since_event.fetch_add(chunk.as_ref().map_or(0, Bytes::len), Relaxed);
        Ok(chunk)
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(shopwright_protocol::host::is_loopback)
}

/// The protocol's route under `base`, which may be typed with that route already on it.
fn route(api: Api, base: &Url) -> Url {
    let path = base.path().trim_end_matches('/');
    let under = |route: &str| format!("{}{route}", path.trim_end_matches(route));
    let mut url = base.clone();
    url.set_path(&match api {
        Api::Chat => under("/chat/completions"),
        Api::Responses => under("/responses"),
        // By that protocol's custom, a base is written without its version.
        Api::Anthropic => {
            format!("{}/v1/messages", path.trim_end_matches("/messages").trim_end_matches("/v1"))
        }
    });
    url
}

fn headers(provider: Provider, api: Api, key: Option<&SecretString>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(ACCEPT, HeaderValue::from_static("text/event-stream"));
    if api == Api::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    let Some(key) = key.map(ExposeSecret::expose_secret) else { return Ok(headers) };
    let secret = |text: &str| {
        let mut value = HeaderValue::from_str(text).context("using the model key")?;
        value.set_sensitive(true);
        Result::<_>::Ok(value)
    };
    if api == Api::Anthropic {
        headers.insert("x-api-key", secret(key)?);
    }
    // Gateways that speak Anthropic's protocol differ on which header they read, so they get both.
    if provider != Provider::Anthropic {
        headers.insert(AUTHORIZATION, secret(&format!("Bearer {key}"))?);
    }
    Ok(headers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_is_understood_however_it_is_typed() {
        for (api, typed, path) in [
            (Api::Chat, "/v1", "/v1/chat/completions"),
            (Api::Chat, "/v1beta/openai/", "/v1beta/openai/chat/completions"),
            (Api::Chat, "/v1/chat/completions", "/v1/chat/completions"),
            (Api::Responses, "/v1/", "/v1/responses"),
            (Api::Anthropic, "", "/v1/messages"),
            (Api::Anthropic, "/anthropic/v1", "/anthropic/v1/messages"),
            (Api::Anthropic, "/v1/messages", "/v1/messages"),
        ] {
            let base = format!("http://127.0.0.1{typed}?api-version=1").parse().unwrap();
            assert_eq!(route(api, &base).as_str(), format!("http://127.0.0.1{path}?api-version=1"));
        }
    }
}
