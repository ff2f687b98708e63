//! The stack that a function belongs to, as `template.yaml` describes it in the environment.

use std::{collections::HashMap, env, sync::Arc, time::Duration};

use aws_config::{AppName, ConfigLoader, SdkConfig, retry::RetryConfig, timeout::TimeoutConfig};
use secrecy::{ExposeSecret, SecretString};
use shopwright_app::{App, Parts, Settings};
use shopwright_models::Models;
use shopwright_protocol::{Context, Error, Result};
use shopwright_storage::Storage;

use crate::{DynamoStore, KmsVault, LambdaBuilder, S3Blobs, SqsQueue, failure::failure};

pub struct Stack {
    config: SdkConfig,
    secret: HashMap<String, SecretString>,
}

impl Stack {
    /// `function` names the caller to AWS, so that CloudTrail shows it.
    pub async fn load(function: &'static str) -> Result<Self> {
        let name = AppName::new(format!("shopwright-{function}")).context("naming the function")?;
        let config = with_retries(aws_config::from_env()).app_name(name).load().await;
        let secret = read_secret(&config, &required("SHOPWRIGHT_SECRET")?).await?;
        Ok(Self { config, secret })
    }

    pub fn app(&self) -> Result<Arc<App>> {
        let builder = LambdaBuilder::new(&self.config, required("SHOPWRIGHT_BUILDER")?, self.blobs()?);
        Ok(App::new(Parts {
            storage: self.storage()?,
            models: Models::from_env(|name| self.setting(name)),
            builder: Arc::new(builder),
            settings: Settings::from_env(|name| self.setting(name))?,
            mirrors: env::temp_dir().join("mirrors"),
            local: None,
        }))
    }

    /// A setting from the stack's secret, or else from the environment, where an empty one counts as unset.
    fn setting(&self, name: &str) -> Option<String> {
        let from_secret = self.secret.get(name).map(|value| value.expose_secret().to_owned());
        from_secret.or_else(|| env::var(name).ok()).filter(|value| !value.is_empty())
    }

    fn storage(&self) -> Result<Storage> {
        Ok(Storage {
            store: Arc::new(DynamoStore::new(&self.config, required("SHOPWRIGHT_TABLE")?)),
            blobs: Arc::new(self.blobs()?),
            queue: Arc::new(self.queue()?),
            vault: Arc::new(KmsVault::new(&self.config, required("SHOPWRIGHT_VAULT_KEY")?)),
        })
    }

    pub fn queue(&self) -> Result<SqsQueue> {
        let (jobs, watchdog) = (required("SHOPWRIGHT_JOBS_QUEUE")?, required("SHOPWRIGHT_WATCHDOG_QUEUE")?);
        Ok(SqsQueue::new(&self.config, jobs, watchdog))
    }

    fn blobs(&self) -> Result<S3Blobs> {
        Ok(S3Blobs::new(&self.config, required("SHOPWRIGHT_BUCKET")?))
    }
}

/// How long the clients wait, and how often they try.
pub fn with_retries(loader: ConfigLoader) -> ConfigLoader {
    // A call that hangs is tried again well before a 15-second lease runs out.
    let timeouts = TimeoutConfig::builder().read_timeout(Duration::from_secs(5)).build();
    loader.retry_config(RetryConfig::standard().with_max_attempts(5)).timeout_config(timeouts)
}

async fn read_secret(config: &SdkConfig, id: &str) -> Result<HashMap<String, SecretString>> {
    let request = aws_sdk_secretsmanager::Client::new(config).get_secret_value().secret_id(id);
    let secret = request.send().await.map_err(|error| failure("GetSecretValue", &error))?;
    // The parser's own message could quote a key.
    serde_json::from_str(secret.secret_string().unwrap_or_default()).map_err(|_| {
        Error::invalid("bad_secret", format!("The secret {id} is not a JSON object of strings."))
            .hint(r#"Give it a value such as {"ANTHROPIC_API_KEY": "…"}, or run infra/deploy again."#)
    })
}

fn required(name: &str) -> Result<String> {
    env::var(name).map_err(|_| {
        Error::invalid("missing_setting", format!("{name} is not set."))
            .hint("Deploy this function with template.yaml, which sets it.")
    })
}
