use std::process::ExitCode;

use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use shopwright_protocol::{Context, Error, Result};

use super::InProject;
use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, exit_code_of, printable},
    progress,
};

/// Run one tool with no model, through the same guards, gate and commit
#[derive(clap::Args)]
pub(crate) struct Tool {
    #[command(flatten)]
    target: InProject,
    tool: String,
    /// The tool's arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

impl Tool {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let typed = match self.arguments.as_str() {
            "-" => std::io::read_to_string(std::io::stdin()).context("reading the arguments")?,
            _ => self.arguments,
        };
        let arguments: Value = serde_json::from_str(&typed).map_err(|fault| {
            Error::invalid(WRONG_CALL, format_args!("The arguments are not JSON: {fault}"))
                .hint(r#"Give one object in single quotes, such as '{"path": "package.json"}'."#)
        })?;
        run(options, &self.target, &self.tool, &arguments).await
    }
}

pub(super) async fn run(
    options: &Options,
    target: &InProject,
    tool: &str,
    arguments: &Value,
) -> Result<ExitCode> {
    let calling = async |client: &Client| {
        progress::watch_steps(client, request(client, &target.project, tool, arguments), options.output())
            .await
    };
    let receipt = options.with_client(calling).await?;
    let exit = exit_code_of(&receipt);
    if exit == ExitCode::SUCCESS || options.json {
        options.output().data(&receipt, &receipt.text);
    } else {
        eprintln!("{}", printable(&receipt.text));
    }
    Ok(exit)
}

pub(super) fn request(client: &Client, project: &str, tool: &str, arguments: &Value) -> RequestBuilder {
    client.request(Method::POST, &["projects", project, "tools", tool]).json(arguments)
}
