//! A private AWS on loopback, which enforces IAM policies.

use std::{
    ffi::OsString,
    sync::{
        Arc, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_dynamodb::{
    config::Credentials,
    types::{AttributeDefinition, BillingMode, KeySchemaElement, KeyType, ScalarAttributeType},
};
use serde_json::{Value, json};
use shopwright_aws::{DynamoStore, KmsVault, S3Blobs, SqsQueue, with_retries};
use shopwright_storage::Storage;
use shopwright_tests::Ports;
use tokio::sync::Mutex;

use crate::{
    Daemon, Wiretap, command, installed,
    process::{free_port, output_of},
};

pub struct Ministack {
    pub wiretap: Wiretap,
    /// The address that goes round the wiretap.
    pub url: String,
    /// For clients in the test's own process. Their calls pass the wiretap.
    pub config: SdkConfig,
    storages: AtomicUsize,
    _daemon: Daemon,
}

impl Ministack {
    pub async fn start() -> Self {
        Self::with_variables([]).await
    }

    /// The functions that it runs inherit these variables.
    pub(crate) async fn with_variables(variables: impl IntoIterator<Item = (&str, OsString)>) -> Self {
        let port = free_port();
        let url = format!("http://127.0.0.1:{port}");
        let wiretap = Wiretap::start(url.clone()).await;
        let mut ministack = command(installed("ministack", "python"), wiretap.url());
        ministack.args(["-c", include_str!("ministack_main.py")]);
        ministack.envs(variables).env("GATEWAY_PORT", port.to_string()).envs([
            ("AUTH", "true"),
            ("BIND_HOST", "127.0.0.1"),
            ("MINISTACK_HOST", "127.0.0.1"),
            ("SFTP_ENABLED", "0"),
            ("IOT_MTLS_ENABLED", "0"),
        ]);
        let (config, daemon) =
            tokio::join!(config_for(wiretap.url()), Daemon::start(&mut ministack).listening(port));
        Self { wiretap, url, config, storages: AtomicUsize::new(0), _daemon: daemon }
    }

    /// The four ports, on a new table, bucket, pair of queues and key.
    pub async fn storage(&self) -> Storage {
        self.storage_through(&self.config).await
    }

    /// Ports of their own on a server that tests share for as long as they overlap.
    pub async fn shared_ports() -> Ports {
        let aws = Self::shared().await;
        Self::ports_through(aws.url.clone(), aws).await
    }

    /// The same, behind a wiretap of their own.
    pub async fn tapped_ports() -> (Ports, Wiretap) {
        let aws = Self::shared().await;
        let wiretap = Wiretap::start(aws.url.clone()).await;
        (Self::ports_through(wiretap.url().into(), aws).await, wiretap)
    }

    async fn ports_through(endpoint: String, aws: Arc<Self>) -> Ports {
        Ports { storage: aws.storage_through(&config_for(&endpoint).await).await, backing: aws }
    }

    /// Its own wiretap is of no use, since that ends with the test that started it.
    async fn shared() -> Arc<Self> {
        static RUNNING: Mutex<Weak<Ministack>> = Mutex::const_new(Weak::new());
        let mut running = RUNNING.lock().await;
        let aws = match running.upgrade() {
            Some(aws) => aws,
            None => Arc::new(Self::start().await),
        };
        *running = Arc::downgrade(&aws);
        aws
    }

    async fn storage_through(&self, config: &SdkConfig) -> Storage {
        let name = format!("storage-{}", self.storages.fetch_add(1, Relaxed));
        let (jobs, watchdog) =
            (queue(config, format!("{name}-jobs")).await, queue(config, name.clone()).await);
        let key = aws_sdk_kms::Client::new(config).create_key().send().await.unwrap();
        aws_sdk_s3::Client::new(config).create_bucket().bucket(&name).send().await.unwrap();
        table(config, &name).await;
        Storage {
            store: Arc::new(DynamoStore::new(config, name.clone())),
            blobs: Arc::new(S3Blobs::new(config, name)),
            queue: Arc::new(SqsQueue::new(config, jobs, watchdog)),
            vault: Arc::new(KmsVault::new(config, key.key_metadata.unwrap().arn.unwrap())),
        }
    }

    /// The JSON lines in a log group.
    pub async fn logged(&self, group: &str) -> Vec<Value> {
        let found = self.call("logs", "filter-log-events", json!({"logGroupName": group})).await;
        let messages =
            found["events"].as_array().unwrap().iter().filter_map(|event| event["message"].as_str());
        messages.flat_map(str::lines).filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Runs the AWS CLI as the account's root. `input` is the call's JSON.
    pub async fn call(&self, service: &str, operation: &str, input: Value) -> Value {
        let mut cli = command(installed("cli", "aws"), &self.url);
        cli.args(["--endpoint-url", &self.url, service, operation, "--cli-input-json", &input.to_string()]);
        serde_json::from_str(&output_of(&mut cli).await.unwrap()).unwrap_or_default()
    }
}

async fn config_for(endpoint: &str) -> SdkConfig {
    let config = with_retries(aws_config::defaults(BehaviorVersion::latest()))
        .empty_test_environment()
        .endpoint_url(endpoint)
        .region(Region::new("us-east-1"))
        .credentials_provider(Credentials::new("test", "test", None, None, "test"));
    config.load().await
}

async fn table(config: &SdkConfig, name: &str) {
    let mut table = aws_sdk_dynamodb::Client::new(config).create_table().table_name(name);
    for (attribute, kind) in [("pk", KeyType::Hash), ("sk", KeyType::Range)] {
        let text =
            AttributeDefinition::builder().attribute_name(attribute).attribute_type(ScalarAttributeType::S);
        let key = KeySchemaElement::builder().attribute_name(attribute).key_type(kind);
        table = table.attribute_definitions(text.build().unwrap()).key_schema(key.build().unwrap());
    }
    table.billing_mode(BillingMode::PayPerRequest).send().await.unwrap();
}

async fn queue(config: &SdkConfig, name: String) -> String {
    let queue = aws_sdk_sqs::Client::new(config).create_queue().queue_name(name);
    queue.send().await.unwrap().queue_url.unwrap()
}
