//! One command per file: its arguments are its type.

mod account;
mod admin;
mod automations;
mod backup;
mod card;
mod chat;
mod check;
mod check_sql;
mod completions;
mod connect;
mod doctor;
mod import;
mod mcp;
mod new;
mod project;
mod projects;
mod secrets;
mod serve;
mod site;
mod tool;
mod versions;

use std::process::ExitCode;

use shopwright_protocol::Result;

use crate::Options;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Serve(serve::Serve),
    New(new::New),
    Projects(projects::Projects),
    Project(project::Project),
    Connect(connect::Connect),
    Account(account::Account),
    Admin(admin::Admin),
    Chat(chat::Chat),
    Accept(card::Accept),
    Dismiss(card::Dismiss),
    Tool(tool::Tool),
    Import(import::Import),
    Preview(site::Preview),
    Deploy(site::Deploy),
    Status(site::Status),
    Domain(site::Domain),
    Scan(site::Scan),
    Versions(versions::Versions),
    Undo(site::Undo),
    Automations(automations::Automations),
    Secrets(secrets::Secrets),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Check(check::Check),
    CheckSql(check_sql::CheckSql),
    Doctor(doctor::Doctor),
    Mcp(mcp::Mcp),
    Completions(completions::Completions),
}

impl Default for Command {
    fn default() -> Self {
        Self::Serve(serve::Serve::default())
    }
}

impl Command {
    pub(crate) async fn run(self, options: &Options) -> Result<ExitCode> {
        match self {
            Self::Serve(command) => command.run().await,
            Self::New(command) => command.run(options).await,
            Self::Projects(command) => command.run(options).await,
            Self::Project(command) => command.run(options).await,
            Self::Connect(command) => command.run(options).await,
            Self::Account(command) => command.run(options).await,
            Self::Admin(command) => command.run(options).await,
            Self::Chat(command) => command.run(options).await,
            Self::Accept(command) => command.run(options).await,
            Self::Dismiss(command) => command.run(options).await,
            Self::Tool(command) => command.run(options).await,
            Self::Import(command) => command.run(options).await,
            Self::Preview(command) => command.run(options).await,
            Self::Deploy(command) => command.run(options).await,
            Self::Status(command) => command.run(options).await,
            Self::Domain(command) => command.run(options).await,
            Self::Scan(command) => command.run(options).await,
            Self::Versions(command) => command.run(options).await,
            Self::Undo(command) => command.run(options).await,
            Self::Automations(command) => command.run(options).await,
            Self::Secrets(command) => command.run(options).await,
            Self::Backup(command) => command.run(options).await,
            Self::Restore(command) => command.run(options).await,
            Self::Check(command) => command.run(options).await,
            Self::CheckSql(command) => command.run(options),
            Self::Doctor(command) => command.run(options).await,
            Self::Mcp(command) => command.run(options).await,
            Self::Completions(command) => Ok(command.run()),
        }
    }
}

/// The argument of every command that works on one project.
#[derive(clap::Args)]
struct InProject {
    /// The project's name or id
    #[arg(short, long, env = "SHOPWRIGHT_PROJECT")]
    project: String,
}

impl InProject {
    /// Lets it follow a subcommand too. Its absence is then found only after parsing.
    fn anywhere(argument: clap::Arg) -> clap::Arg {
        argument.required(false).global(true)
    }
}
