use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    process::ExitCode,
};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Card, Context, Error, Mode, Receipt, Result, Tier};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};

use super::{InProject, card};
use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, exit_code_of, printable},
    progress,
};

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
    /// An image or a sheet of products, sent with the first message. May be given five times
    #[arg(long = "image", visible_alias = "file", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The conversation to carry on [default: one for code, and one for `--mode agent`]
    #[arg(long)]
    thread: Option<String>,
    /// With none, messages are read a line at a time
    message: Option<String>,
}

impl Chat {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        match &self.message {
            Some(message) => Ok(exit_code_of(&self.send(message, &self.files, options).await?)),
            None => self.converse(options).await,
        }
    }

    async fn converse(&self, options: &Options) -> Result<ExitCode> {
        let mut keyboard = Keyboard(BufReader::new(tokio::io::stdin()).lines());
        let (mut exit, mut files) = (ExitCode::SUCCESS, self.files.as_slice());
        while let Some(message) = keyboard.ask(&format!("\n{}", self.target.project)).await? {
            if message.is_empty() {
                continue;
            }
            let exchange = async {
                let receipt = self.send(&message, std::mem::take(&mut files), options).await?;
                keyboard.settle(receipt, options).await
            };
            exit = exchange
                .await
                .map_or_else(|error| options.output().error(&error), |last| exit_code_of(&last));
        }
        Ok(exit)
    }

    async fn send(&self, text: &str, files: &[PathBuf], options: &Options) -> Result<Receipt> {
        let default_thread = if self.mode == Some(Mode::Agent) { "terminal-automations" } else { "terminal" };
        let sending = async |client: &Client| {
            let mut parts = vec![json!({"type": "text", "text": text})];
            for file in files {
                parts.push(self.upload(client, file).await?);
            }
            let body = json!({
                "id": self.thread.as_deref().unwrap_or(default_thread),
                "messages": [{"role": "user", "parts": parts}],
                "mode": self.mode,
                "tier": self.tier,
            });
            let request =
                client.request(Method::POST, &["projects", &self.target.project, "chat"]).json(&body);
            progress::watch(client, request, options.output()).await
        };
        options.with_client(sending).await.inspect(|receipt| options.output().data(receipt, ""))
    }

    async fn upload(&self, client: &Client, file: &Path) -> Result<Value> {
        let bytes = tokio::fs::read(file).await.map_err(|cause| {
            Error::invalid(WRONG_CALL, format_args!("{} cannot be read: {cause}", file.display()))
                .hint("Give the path of an image or a sheet.")
        })?;
        let url = client
            .upload(&self.target.project, &file.file_name().unwrap_or_default().to_string_lossy(), bytes)
            .await?;
        Ok(
            json!({"type": "file", "url": url, "filename": file.file_name().map(|name| name.to_string_lossy())}),
        )
    }
}

struct Keyboard(Lines<BufReader<Stdin>>);

impl Keyboard {
    /// `None` at the end of the input, or after Ctrl-C.
    async fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        if std::io::stdin().is_terminal() {
            eprint!("{} › ", printable(prompt));
        }
        tokio::select! {
            line = self.0.next_line() => Ok(line.context("reading what was typed")?.map(|line| line.trim().into())),
            _ = tokio::signal::ctrl_c() => Ok(None),
        }
    }

    /// Answers cards until a run ends on none, or one is left open. Lines from a pipe were written before
    /// the card was shown, so they answer nothing.
    async fn settle(&mut self, mut receipt: Receipt, options: &Options) -> Result<Receipt> {
        while let Some(card) = receipt.card.as_ref().filter(|_| std::io::stdin().is_terminal()) {
            let mut answers = Vec::new();
            if let Card::Clarification { questions } = card {
                for asked in questions {
                    let Some(typed) = self.ask(&asked.question).await? else { return Ok(receipt) };
                    let chosen = typed
                        .parse::<usize>()
                        .ok()
                        .and_then(|number| asked.options.get(number.checked_sub(1)?));
                    answers.push(chosen.cloned().unwrap_or(typed));
                }
            } else {
                match self.ask("Accept? [yes, no, later]").await?.unwrap_or_default().to_lowercase().as_str()
                {
                    "y" | "yes" => {}
                    "n" | "no" => return card::dismiss(options, &receipt.run).await.map(|()| receipt),
                    _ => break,
                }
            }
            receipt = card::accept(options, &receipt.run, &answers).await?;
        }
        Ok(receipt)
    }
}
