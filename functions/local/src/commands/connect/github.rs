use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result};

use crate::{Options, commands::InProject, output::text, variable};

/// Keep the code on GitHub, with a token in SHOPWRIGHT_GIT_TOKEN or an App of your own.
/// A local project's history comes along
#[derive(clap::Args)]
pub(super) struct Github {
    #[command(flatten)]
    target: InProject,
    /// The HTTPS address of a repository that exists, on GitHub or any other host
    #[arg(long, value_name = "URL", required_unless_present = "create")]
    repo: Option<String>,
    /// Make a private repository
    #[arg(long, value_name = "[ORGANIZATION/]NAME", conflicts_with_all = ["repo", "app"])]
    create: Option<String>,
    /// The id of a GitHub App that is installed on the repository
    #[arg(long, value_name = "ID", requires_all = ["installation", "private_key"])]
    app: Option<String>,
    /// The number at the end of the installation's settings address
    #[arg(long, value_name = "ID", requires = "app")]
    installation: Option<u64>,
    /// The App's .pem file
    #[arg(long, value_name = "FILE", requires = "app")]
    private_key: Option<PathBuf>,
}

impl Github {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let mut body = json!({"repo": self.repo, "create": self.create});
        match &self.private_key {
            Some(file) => {
                body["app"] = json!({"id": self.app, "installation": self.installation, "private_key": read_key(file)?});
            }
            None => body["token"] = json!(variable("SHOPWRIGHT_GIT_TOKEN")),
        }
        let path = ["projects", &self.target.project, "repository"];
        let project: Value = options
            .with_client(async |client| client.fetch(client.request(Method::PUT, &path).json(&body)).await)
            .await?;
        let words = format!("The repository of {} is now {}", text(&project["name"]), text(&project["repo"]));
        options.output().data(&project, words);
        Ok(ExitCode::SUCCESS)
    }
}

fn read_key(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(|fault| {
        Error::invalid("bad_github_key", format_args!("{} cannot be read: {fault}", file.display()))
            .hint("Give the .pem file from the App's settings page.")
    })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
