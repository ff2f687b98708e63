use std::process::ExitCode;

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shopwright_protocol::Result;

use super::InProject;
use crate::{Options, output::text};

/// Share, hand over or delete a project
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
    /// Delete the project for good, with all that Shopwright keeps of it
    Delete {
        #[command(flatten)]
        target: InProject,
        /// The project's name again. Without it, you are only told what would be lost
        #[arg(long, value_name = "NAME")]
        confirm: Option<String>,
    },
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

async fn delete(options: &Options, target: &InProject, confirm: Option<&str>) -> Result<ExitCode> {
    let (path, body) =
        (["projects", &target.project, "delete"], json!({"confirm": confirm.unwrap_or_default()}));
    let deleted: Value = options.with_client(async |client| client.post(&path, &body).await).await?;
    options.output().data(&deleted, format_args!("Deleted {}.", text(&deleted["name"])));
    Ok(ExitCode::SUCCESS)
}
