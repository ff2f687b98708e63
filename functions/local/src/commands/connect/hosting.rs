//! The services behind a live site.

use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Result;

use crate::{
    Options,
    client::Client,
    commands::{InProject, secrets::ask},
    output::text,
    variable,
};

/// Host the site at Netlify, with a personal access token from NETLIFY_AUTH_TOKEN or stdin
#[derive(clap::Args)]
pub(super) struct Netlify {
    #[command(flatten)]
    target: InProject,
    /// The team that is to own a new site, if the token reaches several
    #[arg(long, value_name = "SLUG")]
    team: Option<String>,
    /// Use this site of yours, in place of a new one
    #[arg(long, value_name = "NAME", conflicts_with = "team")]
    site: Option<String>,
}

/// Take card payments, with a secret key from STRIPE_SECRET_KEY or stdin
#[derive(clap::Args)]
pub(super) struct Stripe {
    #[command(flatten)]
    target: InProject,
}

/// Have outages and paused automations posted to an address, from SHOPWRIGHT_WEBHOOK_URL or stdin
#[derive(clap::Args)]
pub(super) struct Webhook {
    #[command(flatten)]
    target: InProject,
    /// Stop posting them
    #[arg(long)]
    off: bool,
}

impl Netlify {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let body = json!({"token": secret("NETLIFY_AUTH_TOKEN")?, "team": self.team, "site": self.site});
        let words = |site: &Value| format!("The next deploy goes to {}", text(&site["netlify_url"]));
        connect(options, &self.target, "netlify", Some(body), words).await
    }
}

impl Stripe {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let words = |site: &Value| {
            let cards =
                if site["stripe"] == "live" { "Real cards are charged" } else { "No real card is charged" };
            format!(
                "Stripe is connected in {} mode. {cards}, from the next deploy to Netlify on.",
                text(&site["stripe"])
            )
        };
        connect(options, &self.target, "stripe", Some(json!({"key": secret("STRIPE_SECRET_KEY")?})), words)
            .await
    }
}

impl Webhook {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let body = if self.off { None } else { Some(json!({"url": secret("SHOPWRIGHT_WEBHOOK_URL")?})) };
        let words = |site: &Value| {
            format!("Alerts are posted to {}.", site["webhook"].as_str().unwrap_or("no webhook"))
        };
        connect(options, &self.target, "webhook", body, words).await
    }
}

fn secret(name: &str) -> Result<String> {
    variable(name).map_or_else(|| ask(name), Ok)
}

/// With no body, it disconnects.
async fn connect(
    options: &Options,
    target: &InProject,
    service: &str,
    body: Option<Value>,
    words: impl Fn(&Value) -> String,
) -> Result<ExitCode> {
    let path = ["projects", &target.project, service];
    let sending = async |client: &Client| match &body {
        Some(body) => client.fetch(client.request(Method::PUT, &path).json(body)).await,
        None => client.fetch(client.request(Method::DELETE, &path)).await,
    };
    let site: Value = options.with_client(sending).await?;
    options.output().data(&site, words(&site));
    Ok(ExitCode::SUCCESS)
}
