//! Answering the card that a run ended on.

use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Result};

use crate::{Options, client::Client, output::exit_code_of, progress};

/// Accept the card that a run ended on: an approval, a plan, an automation, or questions
#[derive(clap::Args)]
pub(crate) struct Accept {
    run: String,
    /// One for each of the card's questions. An empty one leaves the choice to the model
    answers: Vec<String>,
}

/// Turn down the card that a run ended on
#[derive(clap::Args)]
pub(crate) struct Dismiss {
    run: String,
}

impl Accept {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        Ok(exit_code_of(&accept(options, &self.run, &self.answers).await?))
    }
}

impl Dismiss {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        dismiss(options, &self.run).await.map(|()| ExitCode::SUCCESS)
    }
}

pub(super) async fn accept(options: &Options, run: &str, answers: &[String]) -> Result<Receipt> {
    let accepting = async |client: &Client| {
        let request =
            client.request(Method::POST, &["runs", run, "accept"]).json(&json!({"answers": answers}));
        progress::watch(client, request, options.output()).await
    };
    options.with_client(accepting).await.inspect(|receipt| options.output().data(receipt, ""))
}

pub(super) async fn dismiss(options: &Options, run: &str) -> Result<()> {
    let state: Value =
        options.with_client(async |client| client.post(&["runs", run, "dismiss"], &()).await).await?;
    options.output().data(&state, "Dismissed.");
    Ok(())
}
