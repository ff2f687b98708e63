//! Many streams at once on one process: is every word delivered, and how much later than it was written?

use std::{
    convert::Infallible,
    sync::LazyLock,
    time::{Duration, Instant},
};

use axum::{Router, body::Body, routing::post};
use futures::{StreamExt, future::join_all, stream};
use serde_json::json;
use shopwright_protocol::Event;
use shopwright_standins::Server;
use shopwright_tests::{Api, Cli};

use shopwright_tests::figures::{millis_since, peak_mebibytes, percentile, report};

const STREAMS: usize = 500;
const WORDS: usize = 200;
const BETWEEN_WORDS: Duration = Duration::from_millis(50);
const BETWEEN_STREAMS: Duration = Duration::from_millis(4);

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Each word is the time at which it was written.
async fn clock_model() -> Body {
    let words = stream::iter(0..WORDS).then(|_| async {
        tokio::time::sleep(BETWEEN_WORDS).await;
        json!({"choices": [{"delta": {"content": format!("{:.2} ", millis_since(*EPOCH))}}]})
    });
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    let events = words
        .chain(stream::iter([end]))
        .map(|event| event.to_string())
        .chain(stream::iter(["[DONE]".into()]));
    Body::from_stream(events.map(|event| Ok::<_, Infallible>(format!("data: {event}\n\n"))))
}

pub(crate) async fn run() {
    let streaming = async |_: String| ([("content-type", "text/event-stream")], clock_model().await);
    let model = Server::start(Router::new().route("/chat/completions", post(streaming))).await;
    let cli = Cli::new(vec![("SHOPWRIGHT_MODEL_URL".into(), model.url.clone())]);
    let server = cli.serve().await;
    server.api.post("/v1/projects", json!({"name": "shop"})).await;

    let clients = (0..STREAMS).map(|number| tokio::spawn(delays(server.api.clone(), number)));
    let delays: Vec<f64> = join_all(clients).await.into_iter().flat_map(Result::unwrap).collect();
    assert_eq!(delays.len(), STREAMS * WORDS, "every word arrives");
    report("500 streams at once: delay added to a word, median", "ms", &[percentile(&delays, 0.5)], None);
    report("500 streams at once: delay added, 99th percentile", "ms", &[percentile(&delays, 0.99)], None);
    report("500 streams at once: peak memory", "MiB", &[peak_mebibytes(&server)], None);
}

async fn delays(api: Api, number: usize) -> Vec<f64> {
    tokio::time::sleep(BETWEEN_STREAMS * number as u32).await;
    let mut message = Api::message("What time is it?");
    (message["id"], message["mode"]) = (json!(number.to_string()), json!("ask"));
    let (mut stream, mut delays) = (api.start("shop", &message).await, Vec::new());
    while let Some(event) = stream.next().await {
        if let Event::TextDelta { delta, .. } = event {
            let now = millis_since(*EPOCH);
            delays.extend(delta.split_whitespace().map(|written| now - written.parse::<f64>().unwrap()));
        }
    }
    delays
}
