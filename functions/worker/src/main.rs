//! The Lambda that runs queued jobs, takes over runs, and keeps the schedule.

use std::sync::Arc;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsMessage};
use futures::future::join_all;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_app::App;
use shopwright_aws::{SqsQueue, Stack};
use shopwright_storage::Delivery;

#[derive(Deserialize)]
#[serde(untagged, expecting = "an SQS batch, a scheduled event, or a request for an operator's key")]
enum Event {
    Queue {
        #[serde(rename = "Records")]
        messages: Vec<SqsMessage>,
    },
    Schedule(Schedule),
    /// From `infra/deploy`. Only someone who may invoke this function can send it.
    OperatorKey {
        operator_key: KeyRequest,
    },
}

#[derive(Deserialize)]
#[serde(tag = "detail-type")]
enum Schedule {
    #[serde(rename = "Scheduled Event")]
    Tick,
}

#[derive(Deserialize)]
struct KeyRequest {
    again: bool,
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    shopwright_aws::init_logs();
    let stack = Stack::load("worker").await?;
    let (app, queue) = (stack.app()?, stack.queue()?);
    lambda_runtime::run(service_fn(async |event: LambdaEvent<Event>| {
        let answer = handle(&app, &queue, event.payload).await;
        // Lambda freezes the process after the answer, and with it any run that this event began.
        app.idle().await;
        answer
    }))
    .await
}

async fn handle(app: &Arc<App>, queue: &SqsQueue, event: Event) -> Result<Value, Error> {
    Ok(match event {
        Event::Queue { messages } => {
            // Side by side, since a watchdog that takes a run over goes on to drive it.
            let outcomes = join_all(messages.into_iter().map(|message| deliver(app, queue, message))).await;
            let mut response = SqsBatchResponse::default();
            response.set_failures(outcomes.into_iter().filter_map(Result::err));
            json!(response)
        }
        Event::Schedule(Schedule::Tick) => json!(app.tick().await?),
        Event::OperatorKey { operator_key } => json!({"key": app.operator_key(operator_key.again).await?}),
    })
}

/// Fails with the id of a message that must come back. Lambda deletes the others.
async fn deliver(app: &Arc<App>, queue: &SqsQueue, message: SqsMessage) -> Result<(), String> {
    let attempt = message.attributes.get("ApproximateReceiveCount").and_then(|count| count.parse().ok());
    let delivery = Delivery {
        lane: queue.lane_of(&message.event_source_arn.unwrap_or_default()),
        body: message.body.unwrap_or_default(),
        attempt: attempt.unwrap_or(1),
        receipt: message.receipt_handle.unwrap_or_default(),
    };
    if app.deliver(&delivery).await { Ok(()) } else { Err(message.message_id.unwrap_or_default()) }
}
