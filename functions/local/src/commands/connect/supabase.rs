use std::process::ExitCode;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Result;

use crate::{Options, commands::InProject, output::text, variable};

/// Keep the data in your own Supabase. If it is empty, a local project's catalog and images come along
///
/// For supabase.com, give --ref and set SUPABASE_ACCESS_TOKEN. For a Supabase that you host, give --api-url and set
/// SUPABASE_DB_URL, SUPABASE_PUBLISHABLE_KEY and SUPABASE_SECRET_KEY.
#[derive(clap::Args)]
pub(super) struct Supabase {
    #[command(flatten)]
    target: InProject,
    /// The Supabase project's reference, or its address in the dashboard
    #[arg(long = "ref", value_name = "REF", required_unless_present = "api_url")]
    reference: Option<String>,
    /// The address that supabase-js connects to
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// Another Management API than Supabase's
    #[arg(long, value_name = "URL", requires = "reference")]
    management_url: Option<String>,
}

impl Supabase {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let body = match self.reference {
            Some(project) => json!({
                "project": project,
                "token": variable("SUPABASE_ACCESS_TOKEN"),
                "management_url": self.management_url,
                "api_url": self.api_url,
            }),
            None => json!({
                "database_url": variable("SUPABASE_DB_URL"),
                "api_url": self.api_url,
                "publishable_key": variable("SUPABASE_PUBLISHABLE_KEY"),
                "secret_key": variable("SUPABASE_SECRET_KEY"),
            }),
        };
        let path = ["projects", &self.target.project, "database"];
        let connected: Value = options
            .with_client(async |client| client.fetch(client.request(Method::PUT, &path).json(&body)).await)
            .await?;
        let moved = match &connected["moved"] {
            Value::Null => "No rows were copied.".into(),
            moved => format!(
                "Copied {} rows and {} images. Test orders and admins stayed behind.",
                moved["rows"], moved["images"]
            ),
        };
        options
            .output()
            .data(&connected, format!("The database is now {}\n{moved}", text(&connected["url"])));
        Ok(ExitCode::SUCCESS)
    }
}
