//! Shopwright as one local process, and its command line.

#[cfg(target_env = "gnu")]
mod allocator;
mod client;
mod commands;
mod home;
mod output;
mod progress;
mod server;
mod session;

use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::EnvFilter;

use crate::{commands::Command, output::Output};

/// One message becomes one verified commit to your own Next.js shop.
#[derive(Parser)]
#[command(name = "shopwright", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

/// What every command takes.
#[derive(clap::Args)]
struct Options {
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
    /// Use the server at this address, with the key in SHOPWRIGHT_API_KEY, instead of the local home
    #[arg(long, global = true, env = "SHOPWRIGHT_URL")]
    url: Option<url::Url>,
}

impl Options {
    fn output(&self) -> Output {
        Output { json: self.json }
    }
}

fn main() -> ExitCode {
    #[cfg(target_env = "gnu")]
    allocator::share_heaps();
    let Cli { command, options } = Cli::parse();
    let filter = EnvFilter::try_from_env("SHOPWRIGHT_LOG").unwrap_or_else(|_| EnvFilter::new("error"));
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();

    let runtime = tokio::runtime::Runtime::new().expect("the system can start threads");
    let outcome = runtime.block_on(command.unwrap_or_default().run(&options));
    // A read of the terminal that nobody answers would keep an orderly shutdown waiting.
    runtime.shutdown_timeout(std::time::Duration::from_millis(200));
    outcome.unwrap_or_else(|error| options.output().error(&error))
}

/// A variable that is set and not blank.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
