use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Result;

use crate::{Options, client::Client, output::text};

/// Run a server for others: invite and suspend users
#[derive(clap::Args)]
pub(crate) struct Admin {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print an invitation, which is good once, for a week
    Invite {
        /// Whoever uses it becomes an operator, like you
        #[arg(long)]
        operator: bool,
    },
    /// List the users
    Users,
    /// Shut a user out. Their projects are kept
    Suspend { user: String },
    /// Let a suspended user back in
    Reinstate { user: String },
    /// Revoke all of a user's keys, and print a new one for them
    ResetKey { user: String },
}

impl Admin {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let (answer, words) = options.with_client(async |client| self.action.ask(client).await).await?;
        options.output().data(&answer, words);
        Ok(ExitCode::SUCCESS)
    }
}

impl Action {
    /// The server's answer, and the same in words.
    async fn ask(&self, client: &Client) -> Result<(Value, String)> {
        let (answer, say): (Value, fn(&Value) -> String) = match self {
            Self::Invite { operator } => {
                (client.post(&["admin", "invitations"], &json!({"operator": operator})).await?, |answer| {
                    text(&answer["invitation"]).to_owned()
                })
            }
            Self::Users => (client.get(&["admin", "users"]).await?, |users| {
                users.as_array().into_iter().flatten().map(describe).collect::<Vec<_>>().join("\n")
            }),
            Self::Suspend { user } | Self::Reinstate { user } => {
                let standing = json!({"suspended": matches!(self, Self::Suspend { .. })});
                let request = client.request(Method::PUT, &["admin", "users", user]).json(&standing);
                (client.fetch(request).await?, describe)
            }
            Self::ResetKey { user } => {
                (client.post(&["admin", "users", user, "key"], &json!({})).await?, |answer| {
                    text(&answer["key"]).to_owned()
                })
            }
        };
        let words = say(&answer);
        Ok((answer, words))
    }
}

fn describe(user: &Value) -> String {
    let standing = ["suspended", "operator"].into_iter().find(|flag| user[flag] == true);
    format!("{}\t{}", text(&user["name"]), standing.unwrap_or("user"))
}
