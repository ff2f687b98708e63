use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use shopwright_engine::Outcome;
use shopwright_protocol::{Content, FileChanges, Result, path};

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
        let files = bench.workshop.install(&bench.draft.files, self.packages, self.dev).await?;
        let report = match new_dependencies(bench, &files).as_slice() {
            [] => "Those packages are installed already.".to_owned(),
            added => format!("Installed {}", added.join(", ")),
        };
        Ok(Outcome::saying(report).staging(files))
    }
}

/// With their versions, since a model must know which API to write against.
fn new_dependencies(bench: &Workbench<'_>, files: &FileChanges) -> Vec<String> {
    let manifests = files.iter().filter(|(file, _)| path::file_name(file) == "package.json");
    let added = manifests.flat_map(|(file, content)| {
        let (before, after) =
            (dependencies(bench.tree.text(file)), dependencies(content.as_ref().and_then(Content::text)));
        after.into_iter().filter(move |dependency| !before.contains(dependency))
    });
    added.collect()
}

fn dependencies(manifest: Option<&str>) -> Vec<String> {
    let manifest: Value = manifest.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let listed = ["dependencies", "devDependencies"]
        .into_iter()
        .filter_map(|kind| manifest[kind].as_object())
        .flatten();
    listed.map(|(name, range)| format!("{name}@{}", range.as_str().unwrap_or_default())).collect()
}
