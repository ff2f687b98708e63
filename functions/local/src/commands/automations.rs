use std::process::ExitCode;

use reqwest::Method;
use serde_json::Value;
use shopwright_protocol::Result;

use super::InProject;
use crate::{Options, output::text};

/// List the project's automations, or manage one. To make one, ask for it in `chat --mode agent`
#[derive(clap::Args)]
#[command(mut_arg("project", InProject::anywhere))]
pub(crate) struct Automations {
    #[command(flatten)]
    target: InProject,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Stop it until it is resumed
    Pause { id: String },
    /// Run it again from its next due time
    Resume { id: String },
    /// Delete it for good
    Delete { id: String },
    /// List its latest runs
    History { id: String },
}

impl Automations {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (method, rest) = match &self.action {
            None => (Method::GET, vec![]),
            Some(Action::Pause { id }) => (Method::POST, vec![id.as_str(), "pause"]),
            Some(Action::Resume { id }) => (Method::POST, vec![id.as_str(), "resume"]),
            Some(Action::Delete { id }) => (Method::DELETE, vec![id.as_str()]),
            Some(Action::History { id }) => (Method::GET, vec![id.as_str(), "history"]),
        };
        let path = [vec!["projects", &self.target.project, "automations"], rest].concat();
        let answer: Value =
            options.with_client(async |client| client.fetch(client.request(method, &path)).await).await?;
        let line = if matches!(self.action, Some(Action::History { .. })) { firing } else { automation };
        let rows = answer.as_array().map_or(std::slice::from_ref(&answer), Vec::as_slice);
        options.output().data(&answer, rows.iter().map(line).collect::<Vec<_>>().join("\n"));
        Ok(ExitCode::SUCCESS)
    }
}

fn automation(row: &Value) -> String {
    let [id, name, schedule, zone, why] =
        ["id", "name", "schedule", "time_zone", "paused_because"].map(|field| text(&row[field]));
    let state =
        row["next_due"].as_str().map_or_else(|| format!("paused. {why}"), |due| format!("next at {due}"));
    format!("{id}  {name}  {schedule} ({zone})  {}", state.trim_end())
}

fn firing(row: &Value) -> String {
    format!(
        "{}  {:10} {}",
        text(&row["due"]),
        text(&row["status"]),
        text(&row["text"]).lines().next().unwrap_or_default()
    )
}
