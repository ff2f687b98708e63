use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Result, dollars};

use super::InProject;
use crate::{Options, client::Client, output::text};

/// Let people in: a shop's admins, and a shared server's users and their credit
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
    /// Print a link that makes an admin of a shop's back office, or resets their password
    Link(InProject),
    /// List the users
    Users,
    /// Shut a user out. Their projects are kept
    Suspend { user: String },
    /// Let a suspended user back in
    Reinstate { user: String },
    /// Revoke all of a user's keys, and print a new one for them
    ResetKey { user: String },
    /// Add to a user's balance
    Grant {
        user: String,
        /// Such as 25 or 7.50
        #[arg(value_name = "DOLLARS", value_parser = micros)]
        micros: u64,
        /// Such as an invoice's number. A grant that is repeated with it is applied once
        #[arg(long)]
        reference: Option<String>,
    },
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
            Self::Link(InProject { project }) => {
                (client.post(&["projects", project, "admin-link"], &()).await?, |link| {
                    text(&link["url"]).to_owned()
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
            Self::Grant { user, micros, reference } => {
                let grant = json!({"micros": micros, "reference": reference});
                (client.post(&["admin", "users", user, "grants"], &grant).await?, |account| {
                    format!(
                        "The balance is {}.",
                        dollars(account["balance_micros"].as_u64().unwrap_or_default())
                    )
                })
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

fn micros(dollars: &str) -> Result<u64, &'static str> {
    let amount =
        dollars.trim_start_matches('$').parse::<f64>().ok().filter(|amount| (0.01..=1e9).contains(amount));
    amount.map(|amount| (amount * 1e6).round() as u64).ok_or("give a positive amount, such as 25 or 7.50")
}
