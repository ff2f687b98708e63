use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Result};
use shopwright_storefront::SiteSpec;

use super::tool;
use crate::{Options, output::exit_code_of, progress, variable};

/// Make a project, and with a site spec a whole shop, with no model
#[derive(clap::Args)]
pub(crate) struct New {
    name: String,
    /// A git remote: an HTTPS address, with its token in SHOPWRIGHT_GIT_TOKEN, or a path
    /// [default: a new bare repository in the home folder]
    #[arg(long, value_name = "URL_OR_PATH")]
    repo: Option<String>,
    /// A site spec in JSON, such as examples/shop.json
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

impl New {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let spec = self.spec.as_deref().map(read_spec).transpose()?;
        let repo = self.repo.map(from_any_folder).transpose()?;
        let body = json!({"name": self.name, "repo": repo, "token": variable("SHOPWRIGHT_GIT_TOKEN")});
        options
            .with_client(async |client| {
                let mut project: Value = client.post(&["projects"], &body).await?;
                let field = |name: &str| project[name].as_str().unwrap_or_default().to_owned();
                let (id, words) =
                    (field("id"), format!("Made {}. Its repository is {}", field("name"), field("repo")));
                let mut exit = ExitCode::SUCCESS;
                if let Some(spec) = spec {
                    let arguments = json!({"spec": spec});
                    let request = tool::request(client, &id, "generate_store_with_seo", &arguments);
                    let receipt = progress::watch(client, request, options.output()).await?;
                    exit = exit_code_of(&receipt);
                    project["receipt"] = json!(receipt);
                }
                options.output().data(&project, words);
                Ok(exit)
            })
            .await
    }
}

/// The server may have been started somewhere else, so a path that exists here is made absolute.
fn from_any_folder(repo: String) -> Result<String> {
    if !Path::new(&repo).exists() {
        return Ok(repo);
    }
    Ok(std::path::absolute(&repo).context("finding the repository")?.to_string_lossy().into_owned())
}

fn read_spec(file: &Path) -> Result<Value> {
    let unreadable = |fault: &dyn std::fmt::Display| {
        Error::invalid("bad_spec", format_args!("{} cannot be read: {fault}", file.display()))
            .hint("A site spec is a JSON file like those in examples/.")
    };
    let bytes = std::fs::read(file).map_err(|fault| unreadable(&fault))?;
    let spec: Value =
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|fault| unreadable(&fault))?;
    // Before the project is made, so that the same command works once the spec is mended.
    SiteSpec::from_json(spec.clone()).map(|_| spec)
}
