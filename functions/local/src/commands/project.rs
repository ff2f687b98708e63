use std::process::ExitCode;

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shopwright_protocol::Result;

use super::InProject;
use crate::{Options, client::Client, output::text};

/// Share, hand over or delete a project, or choose how it publishes
#[derive(clap::Args)]
pub(crate) struct Project {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a collaborator, or with no name list them
    Share {
        #[command(flatten)]
        target: InProject,
        user: Option<String>,
    },
    /// Remove a collaborator, who may be you
    Unshare(Member),
    /// Change places with a collaborator, who becomes the owner
    Transfer(Member),
    /// Choose whether a Netlify site that follows the repository builds Shopwright's commits
    Publish {
        #[command(flatten)]
        target: InProject,
        when: Publishing,
    },
    /// Delete the project for good, with all that Shopwright keeps of it
    Delete {
        #[command(flatten)]
        target: InProject,
        /// The project's name again. Without it, you are only told what would be lost
        #[arg(long, value_name = "NAME")]
        confirm: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Publishing {
    /// Commits carry `[skip netlify]`. This is how a project starts
    OnDeploy,
    /// Netlify publishes them by itself, with no health check or rollback of Shopwright's
    OnCommit,
}

#[derive(clap::Args)]
struct Member {
    #[command(flatten)]
    target: InProject,
    user: String,
}

#[derive(Serialize, Deserialize)]
struct Members {
    owner: String,
    collaborators: Vec<String>,
}

impl Project {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (method, target, rest, body) = match &self.action {
            Action::Share { target, user: None } => (Method::GET, target, vec!["collaborators"], None),
            Action::Share { target, user: Some(user) } => {
                (Method::PUT, target, vec!["collaborators", user], None)
            }
            Action::Unshare(Member { target, user }) => {
                (Method::DELETE, target, vec!["collaborators", user], None)
            }
            Action::Transfer(Member { target, user }) => {
                (Method::POST, target, vec!["transfer"], Some(json!({"to": user})))
            }
            Action::Publish { target, when } => return publish(options, target, *when).await,
            Action::Delete { target, confirm } => return delete(options, target, confirm.as_deref()).await,
        };
        let path = [vec!["projects", &target.project], rest].concat();
        let members: Members = options
            .with_client(async |client| {
                let request = client.request(method, &path);
                client.fetch(body.iter().fold(request, |request, body| request.json(body))).await
            })
            .await?;
        let lines: String =
            members.collaborators.iter().map(|name| format!("\n{name}\tcollaborator")).collect();
        options.output().data(&members, format_args!("{}\towner{lines}", members.owner));
        Ok(ExitCode::SUCCESS)
    }
}

async fn publish(options: &Options, target: &InProject, when: Publishing) -> Result<ExitCode> {
    let body = json!({"commits_publish": when == Publishing::OnCommit});
    let setting = async |client: &Client| {
        client
            .fetch(client.request(Method::PUT, &["projects", &target.project, "publishing"]).json(&body))
            .await
    };
    let site: Value = options.with_client(setting).await?;
    let words = match when {
        Publishing::OnDeploy => "Only a deploy publishes.",
        Publishing::OnCommit => "A Netlify site that follows the repository will build each commit.",
    };
    options.output().data(&site, words);
    Ok(ExitCode::SUCCESS)
}

async fn delete(options: &Options, target: &InProject, confirm: Option<&str>) -> Result<ExitCode> {
    let (path, body) =
        (["projects", &target.project, "delete"], json!({"confirm": confirm.unwrap_or_default()}));
    let deleted: Value = options.with_client(async |client| client.post(&path, &body).await).await?;
    options.output().data(&deleted, format_args!("Deleted {}.", text(&deleted["name"])));
    Ok(ExitCode::SUCCESS)
}
