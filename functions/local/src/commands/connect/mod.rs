//! One service per file. Secrets come from the environment or a file, never from an argument.

mod github;
mod hosting;
mod supabase;

use std::process::ExitCode;

use shopwright_protocol::Result;

use crate::Options;

/// Connect a project to a service of your own
#[derive(clap::Args)]
pub(crate) struct Connect {
    #[command(subcommand)]
    service: Service,
}

#[derive(clap::Subcommand)]
enum Service {
    Github(github::Github),
    Supabase(supabase::Supabase),
    Netlify(hosting::Netlify),
    Stripe(hosting::Stripe),
    Webhook(hosting::Webhook),
}

impl Connect {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        match self.service {
            Service::Github(service) => service.run(options).await,
            Service::Supabase(service) => service.run(options).await,
            Service::Netlify(service) => service.run(options).await,
            Service::Stripe(service) => service.run(options).await,
            Service::Webhook(service) => service.run(options).await,
        }
    }
}
