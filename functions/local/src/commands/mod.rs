//! One command per file: its arguments are its type.

mod account;
mod admin;
mod backup;
mod chat;
mod check;
mod check_sql;
mod connect;
mod doctor;
mod import;
mod new;
mod project;
mod projects;
mod serve;
mod tool;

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
    Tool(tool::Tool),
    Import(import::Import),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Check(check::Check),
    CheckSql(check_sql::CheckSql),
    Doctor(doctor::Doctor),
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
            Self::Tool(command) => command.run(options).await,
            Self::Import(command) => command.run(options).await,
            Self::Backup(command) => command.run(options).await,
            Self::Restore(command) => command.run(options).await,
            Self::Check(command) => command.run(options).await,
            Self::CheckSql(command) => command.run(options),
            Self::Doctor(command) => command.run(options).await,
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
