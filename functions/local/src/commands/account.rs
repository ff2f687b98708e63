use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result};

use crate::{
    Options,
    client::Client,
    output::{WRONG_CALL, text},
};

/// Show who you are, sign up, or manage your API keys
#[derive(clap::Args)]
pub(crate) struct Account {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Turn an invitation into an account on the server at --url, and print its key
    Signup { name: String, invitation: String },
    /// List your keys
    Keys,
    /// Make another key
    NewKey {
        /// What it is for
        label: Option<String>,
    },
    /// Make a key stop working
    Revoke {
        /// As `keys` lists it
        id: String,
    },
}

impl Account {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (answer, words) = match (&self.action, &options.url) {
            (Some(Action::Signup { .. }), Some(url)) => self.ask(&Client::new(url.clone(), "none")?).await?,
            (Some(Action::Signup { .. }), None) => {
                return Err(
                    Error::invalid(WRONG_CALL, "Signing up needs a server.").hint("Add --url ADDRESS.")
                );
            }
            _ => options.with_client(async |client| self.ask(client).await).await?,
        };
        options.output().data(&answer, words);
        Ok(ExitCode::SUCCESS)
    }

    async fn ask(&self, client: &Client) -> Result<(Value, String)> {
        let answer: Value = match &self.action {
            None => client.get(&["me"]).await?,
            Some(Action::Signup { name, invitation }) => {
                client.post(&["signup"], &json!({"name": name, "invitation": invitation})).await?
            }
            Some(Action::Keys) => client.get(&["keys"]).await?,
            Some(Action::NewKey { label }) => {
                client.post(&["keys"], &json!({"label": label.as_deref().unwrap_or_default()})).await?
            }
            Some(Action::Revoke { id }) => {
                client.fetch(client.request(Method::DELETE, &["keys", id])).await?
            }
        };
        let words = match &self.action {
            None => text(&answer["name"]).to_owned(),
            Some(Action::Signup { .. } | Action::NewKey { .. }) => text(&answer["key"]).to_owned(),
            Some(Action::Keys) => {
                let line = |key: &Value| format!("{}\t{}", text(&key["id"]), text(&key["label"]));
                answer.as_array().into_iter().flatten().map(line).collect::<Vec<_>>().join("\n")
            }
            Some(Action::Revoke { id }) => format!("The key {id} no longer works."),
        };
        Ok((answer, words))
    }
}
