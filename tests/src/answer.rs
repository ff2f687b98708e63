//! A run's stream, as a client sees it.

use futures::{StreamExt, stream::BoxStream};
use shopwright_protocol::{Event, Receipt};
use sse_stream::SseStream;

use crate::rig::PATIENCE;

/// A stream that is still open.
pub struct Streaming {
    /// Empty if the stream is of no run.
    pub run: String,
    pub events: Vec<Event>,
    data: BoxStream<'static, String>,
}

/// A stream that was read to its receipt.
#[derive(Debug)]
pub struct Answer {
    pub receipt: Receipt,
    pub events: Vec<Event>,
}

impl Streaming {
    pub async fn from(response: reqwest::Response) -> Self {
        assert!(response.status().is_success(), "{}: {}", response.status(), response.text().await.unwrap());
        let run =
            response.headers().get("x-run-id").map(|id| id.to_str().unwrap().to_owned()).unwrap_or_default();
        let messages = SseStream::from_bytes_stream(response.bytes_stream());
        let data = messages.filter_map(|message| async { message.ok()?.data }).boxed();
        Self { run, events: Vec::new(), data }
    }

    pub async fn next(&mut self) -> Option<&Event> {
        let data = tokio::time::timeout(PATIENCE, self.data.next()).await;
        let data = data.unwrap_or_else(|_| panic!("the stream stalled after {:#?}", self.events));
        self.events.push(serde_json::from_str(&data.filter(|data| data != "[DONE]")?).unwrap());
        self.events.last()
    }

    pub async fn until(&mut self, wanted: impl Fn(&Event) -> bool) {
        while let Some(event) = self.next().await {
            if wanted(event) {
                return;
            }
        }
        panic!("the stream ended after {:#?}", self.events);
    }

    pub async fn all_events(mut self) -> Vec<Event> {
        while self.next().await.is_some() {}
        self.events
    }

    pub async fn finish(self) -> Answer {
        let events = self.all_events().await;
        let [.., Event::Receipt { data }, Event::Finish { .. }] = events.as_slice() else {
            panic!("the stream ended with no receipt: {events:#?}")
        };
        Answer { receipt: (**data).clone(), events }
    }
}

impl Answer {
    /// The text parts that a client is left showing, joined as the receipt joins them.
    pub fn shown(&self) -> String {
        let (mut parts, mut step_start) = (Vec::<String>::new(), 0);
        for event in &self.events {
            match event {
                Event::StartStep => step_start = parts.len(),
                Event::ResetStep => parts.truncate(step_start),
                Event::TextStart { .. } => parts.push(String::new()),
                Event::TextDelta { delta, .. } => parts.last_mut().unwrap().push_str(delta),
                _ => {}
            }
        }
        parts.join("\n\n")
    }
}
