use std::process::ExitCode;

use serde_json::json;
use shopwright_app::Settings;
use shopwright_gate::{Diagnosis, diagnose};
use shopwright_models::Models;
use shopwright_protocol::{Error, Result, Tier};

use crate::{
    Options,
    home::{self, Home},
    output::exit_code,
    variable,
};

/// Check this machine's set-up, and install what is missing
#[derive(clap::Args)]
pub(crate) struct Doctor;

impl Doctor {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let mut findings = vec![
            finding("home", Home::open().map(|home| home.path().display().to_string())),
            finding("settings", Settings::from_env(variable).map(|_| "valid".into())),
            finding("git", git_version()),
        ];
        findings.extend(diagnose(home::cache()?).await);
        // Everything but chat works with no model, so the lack of one is worth saying but is no fault.
        let model = Models::from_env(variable).map(|models| models.for_tier(Tier::Medium).id.clone());
        let model = model
            .or_else(|error| if error.code == "no_model_key" { Ok(error.to_string()) } else { Err(error) });
        findings.push(finding("model", model));

        let ok = findings.iter().all(|finding| finding.ok);
        let line = |Diagnosis { name, ok, detail }: &Diagnosis| {
            format!("{} {name}: {detail}", if *ok { "✓" } else { "✗" })
        };
        let words = findings.iter().map(line).collect::<Vec<_>>().join("\n");
        options.output().data(&json!({"ok": ok, "checks": findings}), words);
        Ok(exit_code(ok))
    }
}

fn finding(name: &'static str, outcome: Result<String>) -> Diagnosis {
    Diagnosis { name, ok: outcome.is_ok(), detail: outcome.unwrap_or_else(|error| error.to_string()) }
}

fn git_version() -> Result<String> {
    let output = std::process::Command::new("git").arg("--version").output().map_err(|fault| {
        Error::invalid("no_git", format_args!("git cannot be run: {fault}"))
            .hint("Install it, and put it on PATH.")
    })?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
