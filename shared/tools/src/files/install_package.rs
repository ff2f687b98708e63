use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::Result;

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct InstallPackage {
    /// Each as name or name@range.
    packages: Vec<String>,
    #[serde(default)]
    dev: bool,
}

impl Tool for InstallPackage {
    const NAME: &str = "install_package";
    const DESCRIPTION: &str = "Add or upgrade npm packages, updating package.json and the lockfile.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let installed = format!("Installed {}", self.packages.join(", "));
        let files = bench.workshop.install(&bench.draft.files, self.packages, self.dev).await?;
        Ok(Outcome::saying(installed).staging(files))
    }
}
