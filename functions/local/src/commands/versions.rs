use std::process::ExitCode;

use jiff::{Timestamp, tz::TimeZone};
use reqwest::Method;
use serde_json::Value;
use shopwright_protocol::Result;

use super::InProject;
use crate::{Options, output::text};

/// List the project's commits, or show what one of them changed
#[derive(clap::Args)]
pub(crate) struct Versions {
    #[command(flatten)]
    target: InProject,
    /// The start of a commit's id, or a run's id
    version: Option<String>,
    /// How many to list
    #[arg(long, default_value_t = 20, conflicts_with = "version")]
    limit: u16,
}

impl Versions {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let path = ["projects", &self.target.project, "versions"];
        if let Some(name) = &self.version {
            let version: Value =
                options.with_client(async |client| client.get(&[&path[..], &[name]].concat()).await).await?;
            let patches: String = version["diff"].as_array().into_iter().flatten().map(patch).collect();
            options.output().data(&version, format!("{}\n\n{}", line(&version), patches.trim_end()));
        } else {
            let versions: Vec<Value> = options
                .with_client(async |client| {
                    client.fetch(client.request(Method::GET, &path).query(&[("limit", self.limit)])).await
                })
                .await?;
            options.output().data(&versions, versions.iter().map(line).collect::<Vec<_>>().join("\n"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn line(version: &Value) -> String {
    let at = Timestamp::from_millisecond(version["at"].as_i64().unwrap_or_default()).unwrap_or_default();
    let at = at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M");
    format!(
        "{:.7}  {at}  {}: {}",
        text(&version["commit"]),
        text(&version["author"]),
        text(&version["subject"])
    )
}

fn patch(file: &Value) -> String {
    file["patch"]
        .as_str()
        .map_or_else(|| format!("{} changed, and is not shown.\n", text(&file["path"])), String::from)
}
