use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use shopwright_protocol::Result;

use crate::Options;

/// List your projects
#[derive(clap::Args)]
pub(crate) struct Projects;

#[derive(Serialize, Deserialize)]
struct Project {
    id: String,
    name: String,
    repo: String,
}

impl Projects {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let projects: Vec<Project> =
            options.with_client(async |client| client.get(&["projects"]).await).await?;
        let lines: Vec<String> =
            projects.iter().map(|project| format!("{}\t{}", project.name, project.repo)).collect();
        options.output().data(&projects, lines.join("\n"));
        Ok(ExitCode::SUCCESS)
    }
}
