use std::{path::PathBuf, process::ExitCode};

use serde_json::json;
use shopwright_app::run_gate;
use shopwright_gate::{LocalBuilder, read_project};
use shopwright_protocol::{self as protocol, Content, Context, Result, Tree};

use crate::{Options, home, output::exit_code, progress::show_check};

/// Run the gate on any Next.js project: rules, build, types and render
#[derive(clap::Args)]
pub(crate) struct Check {
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Check {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let tree = read_project(&self.dir)?;
        // The same folder finds its build cache again.
        let folder = self.dir.canonicalize().context("finding the folder")?;
        let project = format!("check-{}", Content::from(&*folder.to_string_lossy()).blob_sha());
        let (builder, everything) = (LocalBuilder::new(home::cache()?), tree.paths().collect::<Vec<_>>());
        let checks =
            run_gate(&builder, &project, &Tree::default(), &tree, &everything, &|check| show_check(&check))
                .await?;

        let ok = !checks.iter().any(protocol::Check::failed);
        let words =
            if ok { "No check failed.".into() } else { protocol::Check::errors_of(&checks).join("\n\n") };
        options.output().data(&json!({"ok": ok, "checks": checks}), words);
        builder.close().await;
        Ok(exit_code(ok))
    }
}
