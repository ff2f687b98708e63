//! `Queue` on two standard SQS queues. FIFO queues cannot delay a single message.

use std::time::Duration;

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_sqs::{Client, types::MessageSystemAttributeName::ApproximateReceiveCount};
use shopwright_protocol::Result;
use shopwright_storage::{Delivery, Lane, Queue, check_message};

use crate::failure::failure;

/// Under the clients' read timeout.
const LONG_POLL_SECONDS: i32 = 2;

#[derive(Clone)]
pub struct SqsQueue {
    client: Client,
    jobs_url: String,
    watchdog_url: String,
}

impl SqsQueue {
    pub fn new(config: &SdkConfig, jobs_url: String, watchdog_url: String) -> Self {
        Self { client: Client::new(config), jobs_url, watchdog_url }
    }

    /// The lane of the queue that an event names as its source.
    pub fn lane_of(&self, queue_arn: &str) -> Lane {
        let is_watchdog = queue_arn.rsplit(':').next() == self.watchdog_url.rsplit('/').next();
        if is_watchdog { Lane::Watchdog } else { Lane::Jobs }
    }

    fn url(&self, lane: Lane) -> &str {
        match lane {
            Lane::Jobs => &self.jobs_url,
            Lane::Watchdog => &self.watchdog_url,
        }
    }
}

#[async_trait]
impl Queue for SqsQueue {
    async fn send(&self, lane: Lane, body: String, delay: Duration) -> Result<()> {
        check_message(&body, delay)?;
        let message = self.client.send_message().queue_url(self.url(lane)).message_body(body);
        let sent = message.delay_seconds(whole_seconds(delay)).send().await;
        sent.map(drop).map_err(|error| failure("SendMessage", &error))
    }

    async fn receive(&self, lane: Lane) -> Result<Delivery> {
        let poll = (self.client.receive_message().queue_url(self.url(lane)))
            .wait_time_seconds(LONG_POLL_SECONDS)
            .message_system_attribute_names(ApproximateReceiveCount);
        loop {
            let answer = poll.clone().send().await.map_err(|error| failure("ReceiveMessage", &error))?;
            let Some(message) = answer.messages.into_iter().flatten().next() else { continue };
            let count = message.attributes().and_then(|all| all.get(&ApproximateReceiveCount)?.parse().ok());
            return Ok(Delivery {
                lane,
                attempt: count.unwrap_or(1),
                body: message.body.unwrap_or_default(),
                receipt: message.receipt_handle.unwrap_or_default(),
            });
        }
    }

    async fn finish(&self, delivery: &Delivery) -> Result<()> {
        let delete = self.client.delete_message().queue_url(self.url(delivery.lane));
        let deleted = delete.receipt_handle(&delivery.receipt).send().await;
        deleted.map(drop).map_err(|error| failure("DeleteMessage", &error))
    }

    async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<()> {
        let change = (self.client.change_message_visibility().queue_url(self.url(delivery.lane)))
            .receipt_handle(&delivery.receipt)
            .visibility_timeout(whole_seconds(delay));
        change.send().await.map(drop).map_err(|error| failure("ChangeMessageVisibility", &error))
    }
}

fn whole_seconds(delay: Duration) -> i32 {
    delay.as_millis().div_ceil(1000).try_into().unwrap_or(i32::MAX)
}
