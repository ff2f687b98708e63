use std::{io::IsTerminal, process::ExitCode};

use console::Term;
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Result};

use super::InProject;
use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, text},
};

/// List the names of the site's variables, or change one for its next deploy to Netlify
#[derive(clap::Args)]
#[command(mut_arg("project", InProject::anywhere))]
pub(crate) struct Secrets {
    #[command(flatten)]
    target: InProject,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Seal a value, which is asked for or read from stdin
    Set {
        name: String,
        /// Give it to previews too
        #[arg(long)]
        previews: bool,
    },
    /// Forget one
    Delete { name: String },
}

impl Secrets {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (method, name, body) = match &self.action {
            None => (Method::GET, None, Value::Null),
            Some(Action::Set { name, previews }) => {
                (Method::PUT, Some(name), json!({"value": ask(name)?, "previews": previews}))
            }
            Some(Action::Delete { name }) => (Method::DELETE, Some(name), Value::Null),
        };
        let path: Vec<_> = ["projects", &self.target.project, "secrets"]
            .into_iter()
            .chain(name.map(String::as_str))
            .collect();
        let sending = async |client: &Client| {
            let request = client.request(method, &path);
            client.fetch(if body.is_null() { request } else { request.json(&body) }).await
        };
        let secrets: Vec<Value> = options.with_client(sending).await?;
        let line = |secret: &Value| {
            format!(
                "{}{}",
                text(&secret["name"]),
                if secret["previews"] == true { " (previews too)" } else { "" }
            )
        };
        options.output().data(&secrets, secrets.iter().map(line).collect::<Vec<_>>().join("\n"));
        Ok(ExitCode::SUCCESS)
    }
}

/// A secret is typed unseen or piped in. As an argument it would stay in the shell's history.
pub(super) fn ask(name: &str) -> Result<String> {
    let typed = if std::io::stdin().is_terminal() {
        eprint!("{name}: ");
        Term::stderr().read_secure_line().context("reading the secret")?
    } else {
        let mut bytes = Vec::new();
        std::io::copy(&mut std::io::stdin(), &mut bytes).context("reading the secret")?;
        encoding_rs::UTF_8.decode(&bytes).0.into_owned()
    };
    match typed.trim_end_matches(['\r', '\n']) {
        "" => Err(Error::invalid(WRONG_CALL, format_args!("{name} was not given."))
            .hint("Pipe it in, or run this in a terminal to be asked.")),
        value => Ok(value.into()),
    }
}
