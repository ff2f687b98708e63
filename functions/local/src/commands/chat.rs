use std::{io::IsTerminal, process::ExitCode};

use reqwest::Method;
use serde_json::json;
use shopwright_protocol::{Context, Mode, Receipt, Result, Tier};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::InProject;
use crate::{Options, output::exit_code_of, progress};

/// Send one message, or hold a conversation. Ctrl-C stops the run
#[derive(clap::Args)]
pub(crate) struct Chat {
    #[command(flatten)]
    target: InProject,
    /// ask, plan, build or agent
    #[arg(long)]
    mode: Option<Mode>,
    /// simple, medium or complex
    #[arg(long)]
    tier: Option<Tier>,
    /// The conversation to carry on [default: one for code, and one for `--mode agent`]
    #[arg(long)]
    thread: Option<String>,
    /// With none, messages are read a line at a time
    message: Option<String>,
}

impl Chat {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        match &self.message {
            Some(message) => Ok(exit_code_of(&self.send(message, options).await?)),
            None => self.converse(options).await,
        }
    }

    async fn converse(&self, options: &Options) -> Result<ExitCode> {
        let is_interactive = std::io::stdin().is_terminal();
        let mut lines = BufReader::new(tokio::io::stdin()).lines();
        let mut exit = ExitCode::SUCCESS;
        loop {
            if is_interactive {
                eprint!("\n{} › ", self.target.project);
            }
            let line = tokio::select! {
                line = lines.next_line() => line.context("reading the message")?,
                _ = tokio::signal::ctrl_c() => None,
            };
            match line.as_deref().map(str::trim) {
                None => return Ok(exit),
                Some("") => {}
                Some(message) => match self.send(message, options).await {
                    Ok(receipt) => exit = exit_code_of(&receipt),
                    Err(error) => exit = options.output().error(&error),
                },
            }
        }
    }

    async fn send(&self, text: &str, options: &Options) -> Result<Receipt> {
        let default_thread = if self.mode == Some(Mode::Agent) { "terminal-automations" } else { "terminal" };
        let body = json!({
            "id": self.thread.as_deref().unwrap_or(default_thread),
            "messages": [{"role": "user", "parts": [{"type": "text", "text": text}]}],
            "mode": self.mode,
            "tier": self.tier,
        });
        options
            .with_client(async |client| {
                let request =
                    client.request(Method::POST, &["projects", &self.target.project, "chat"]).json(&body);
                let receipt = progress::watch(client, request, options.output()).await?;
                options.output().data(&receipt, "");
                Ok(receipt)
            })
            .await
    }
}
