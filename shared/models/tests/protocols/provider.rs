//! A provider on a loopback port that sends exactly the bytes it is told to.

use serde_json::{Value, json};
use shopwright_models::{Delta, Model, Models, Request};
use shopwright_protocol::{Message, ModelFailure, Reply, Result, Tier};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

pub(crate) const APIS: [&str; 3] = ["anthropic", "responses", "chat"];
pub(crate) const KEY: &str = "test-key-0123456789";

pub(crate) fn models(variables: &[(&str, &str)]) -> Result<Models> {
    Models::from_env(|name| {
        variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.to_string())
    })
}

pub(crate) fn request(messages: &[Message]) -> Request<'_> {
    Request { system: "You build shops.", tools: &[], messages, max_output: 1000, cache_key: "run-1" }
}

pub(crate) fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// The events of a reply that says "Hello": those up to that word, and those that end it.
pub(crate) fn hello(api: &str) -> (String, String) {
    match api {
        "anthropic" => (
            sse(&[
                json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hello"}}),
            ]),
            sse(&[
                json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
                json!({"type": "message_stop"}),
            ]),
        ),
        "responses" => (
            sse(&[json!({"type": "response.output_text.delta", "output_index": 0, "delta": "Hello"})]),
            sse(&[json!({"type": "response.completed", "response": {}})]),
        ),
        _ => (sse(&[json!({"choices": [{"delta": {"content": "Hello"}}]})]), chat_end("stop")),
    }
}

pub(crate) fn chat_end(reason: &str) -> String {
    sse(&[json!({"choices": [{"delta": {}, "finish_reason": reason}]})]) + "data: [DONE]\n\n"
}

pub(crate) struct Provider {
    listener: TcpListener,
    pub(crate) model: Model,
}

/// A request that has arrived, and the connection to answer it on.
pub(crate) struct Exchange {
    pub(crate) head: String,
    pub(crate) body: Value,
    socket: BufReader<TcpStream>,
}

impl Provider {
    pub(crate) async fn start(api: &str) -> Self {
        Self::with(api, &[]).await
    }

    pub(crate) async fn with(api: &str, variables: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let standard = [
            ("SHOPWRIGHT_MODEL_URL", url.as_str()),
            ("SHOPWRIGHT_MODEL_API", api),
            ("SHOPWRIGHT_MODEL_KEY", KEY),
            ("SHOPWRIGHT_MODEL_PRICE", "2,10,1,3"),
        ];
        let model = models(&[variables, &standard].concat()).unwrap().for_tier(Tier::Medium).clone();
        Self { listener, model }
    }

    pub(crate) async fn accept(&self) -> Exchange {
        let mut socket = BufReader::new(self.listener.accept().await.unwrap().0);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(socket.read_line(&mut head).await.unwrap(), 0);
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        socket.read_exact(&mut body).await.unwrap();
        Exchange { head, body: serde_json::from_slice(&body).unwrap(), socket }
    }

    /// Makes a call that `serve` answers. Returns its outcome and the text that it streamed.
    pub(crate) async fn call(
        &self,
        serve: impl AsyncFnOnce(Exchange),
    ) -> (Result<Reply, ModelFailure>, String) {
        let mut shown = String::new();
        let mut show = |delta: Delta<'_>| {
            if let Delta::Text(text) = delta {
                shown.push_str(text);
            }
        };
        let messages = [Message::user("Hi")];
        let (outcome, ()) = tokio::join!(self.model.stream(request(&messages), &mut show), async {
            serve(self.accept().await).await
        });
        (outcome, shown)
    }

    pub(crate) async fn replay(
        &self,
        stream: &str,
        piece_bytes: usize,
    ) -> (Result<Reply, ModelFailure>, String) {
        self.call(async |exchange| drop(exchange.stream(stream, piece_bytes).await)).await
    }

    /// The body that is sent for this request.
    pub(crate) async fn sent(&self, api: &str, request: Request<'_>) -> Value {
        let (start, end) = hello(api);
        let mut ignore = |_: Delta<'_>| {};
        let serve = async { self.accept().await.stream(&(start + &end), usize::MAX).await };
        let (outcome, body) = tokio::join!(self.model.stream(request, &mut ignore), serve);
        outcome.unwrap();
        body
    }
}

impl Exchange {
    /// The client may have hung up already, which some tests want.
    async fn write(&mut self, bytes: &[u8]) {
        self.socket.write_all(bytes).await.ok();
    }

    pub(crate) async fn begin(&mut self) {
        let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\nconnection: close\r\n\r\n";
        self.write(head.as_bytes()).await;
    }

    /// Each piece is an HTTP chunk, which the client reads on its own.
    pub(crate) async fn send(&mut self, text: &str, piece_bytes: usize) {
        let frame = |piece: &[u8]| [format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat();
        self.write(&text.as_bytes().chunks(piece_bytes).flat_map(frame).collect::<Vec<_>>()).await;
    }

    pub(crate) async fn stream(mut self, text: &str, piece_bytes: usize) -> Value {
        self.begin().await;
        self.send(text, piece_bytes).await;
        self.write(b"0\r\n\r\n").await;
        self.body
    }

    pub(crate) async fn answer(mut self, status: u16, header: &str, body: &str) {
        let head =
            format!("HTTP/1.1 {status} X\r\n{header}\r\nconnection: close\r\ncontent-length: {}", body.len());
        self.write(format!("{head}\r\n\r\n{body}").as_bytes()).await;
    }

    pub(crate) async fn hung_up(mut self) {
        assert!(matches!(self.socket.read(&mut [0]).await, Ok(0) | Err(_)));
    }
}
