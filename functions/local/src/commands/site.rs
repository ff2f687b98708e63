//! The commands that are one tool's run each, and the one that says how the site stands.

use std::process::ExitCode;

use serde_json::{Value, json};
use shopwright_protocol::Result;

use super::InProject;
use crate::{
    Options,
    client::Client,
    output::{Output, exit_code_of, text},
    progress,
};

/// Build the latest commit at an address of its own, publishing nothing, and print that address
#[derive(clap::Args)]
pub(crate) struct Preview {
    #[command(flatten)]
    target: InProject,
}

/// Publish the latest commit and print its address. An unhealthy deploy is rolled back
#[derive(clap::Args)]
pub(crate) struct Deploy {
    #[command(flatten)]
    target: InProject,
    /// Rebuild the commit that is live, as after changing a key
    #[arg(long)]
    again: bool,
    /// Open the site although the launch checklist is not done
    #[arg(long, conflicts_with = "again")]
    anyway: bool,
}

/// Look for errors, broken links, SEO gaps and slow pages, and commit the mechanical fixes
#[derive(clap::Args)]
pub(crate) struct Scan {
    #[command(flatten)]
    target: InProject,
}

/// Attach a domain of your own, and print its DNS records
#[derive(clap::Args)]
pub(crate) struct Domain {
    #[command(flatten)]
    target: InProject,
    domain: String,
}

/// Take back Shopwright's latest change, or the one named, as a new commit
#[derive(clap::Args)]
pub(crate) struct Undo {
    #[command(flatten)]
    target: InProject,
    /// The start of a commit's id, or a run's id
    version: Option<String>,
    /// Take back every change of Shopwright's since this version
    #[arg(long, value_name = "VERSION", conflicts_with = "version")]
    to: Option<String>,
}

/// Show what is live, what is connected, the launch checklist and the latest alerts
#[derive(clap::Args)]
pub(crate) struct Status {
    #[command(flatten)]
    target: InProject,
}

impl Preview {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        roll_out(options, &self.target, json!({"preview": true})).await
    }
}

impl Deploy {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        roll_out(options, &self.target, json!({"again": self.again, "anyway": self.anyway})).await
    }
}

impl Scan {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        super::tool::run(options, &self.target, "maintenance_scan", &json!({})).await
    }
}

impl Domain {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        super::tool::run(options, &self.target, "attach_custom_domain", &json!({"domain": self.domain})).await
    }
}

impl Undo {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let action = if self.to.is_some() { "return_to" } else { "undo" };
        let arguments = json!({"action": action, "version": self.to.or(self.version)});
        super::tool::run(options, &self.target, "restore_version", &arguments).await
    }
}

/// Only the address goes to stdout, so that a script can open it.
async fn roll_out(options: &Options, target: &InProject, arguments: Value) -> Result<ExitCode> {
    let deploying = async |client: &Client| {
        let request = super::tool::request(client, &target.project, "deploy_site", &arguments);
        progress::watch(client, request, Output { json: true }).await
    };
    let receipt = options.with_client(deploying).await?;
    let url =
        receipt.deploy.as_ref().filter(|deploy| deploy.succeeded()).and_then(|deploy| deploy.url.as_deref());
    options.output().data(&receipt, url.unwrap_or_default());
    Ok(exit_code_of(&receipt))
}

impl Status {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let reading = async |client: &Client| {
            let get = async |part| client.get::<Value>(&["projects", &self.target.project, part]).await;
            tokio::try_join!(get("site"), get("checklist"), get("alerts"))
        };
        let (site, checklist, alerts) = options.with_client(reading).await?;
        let served = |served: &Value| {
            served["url"].as_str().map(|url| format!("{url} ({:.7})", text(&served["commit"])))
        };
        let said = |value: &Value| value.as_str().map(String::from);
        let facts = [
            ("host", said(&site["host"])),
            ("live", served(&site["live"])),
            ("unpublished", (site["unpublished"] == true).then(|| format!("{:.7}", text(&site["head"])))),
            ("publishes", (site["commits_publish"] == true).then(|| "on each commit".into())),
            ("preview", served(&site["preview"])),
            ("domain", said(&site["domain"]["message"])),
            ("stripe", said(&site["stripe"]).map(|mode| format!("{mode} mode"))),
            ("webhook", said(&site["webhook"])),
            ("outage", said(&site["outage"]["message"])),
        ];
        let to_do = list(&checklist)
            .iter()
            .filter(|step| step["done"] == false)
            .map(|step| ("to do", said(&step["advice"])));
        let news = list(&alerts).iter().take(5).map(|alert| ("alert", said(&alert["message"])));
        let lines = facts
            .into_iter()
            .chain(to_do)
            .chain(news)
            .filter_map(|(label, fact)| Some(format!("{label:12} {}", fact?)));
        let words = lines.collect::<Vec<_>>().join("\n");
        options.output().data(&json!({"site": site, "checklist": checklist, "alerts": alerts}), words);
        Ok(ExitCode::SUCCESS)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
