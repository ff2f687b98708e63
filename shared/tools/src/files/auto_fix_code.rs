use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_checks::code;
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Check, FileChanges, Result};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AutoFixCode {}

impl Tool for AutoFixCode {
    const NAME: &str = "auto_fix_code";
    const DESCRIPTION: &str = "Run the checks now, make the mechanical fixes, and get the errors that remain. \
        For finding out why a site is broken; your own changes are checked anyway.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let mut checks = bench.workshop.verify(&bench.draft).await?;
        let fixes = mechanical_fixes(bench, &checks);
        let mut report = Vec::new();
        if !fixes.is_empty() {
            let mut fixed = bench.draft.clone();
            fixed.extend(ChangeSet::from(fixes.clone()));
            checks = bench.workshop.verify(&fixed).await?;
            report
                .push(format!("Fixed {}.", fixes.keys().map(String::as_str).collect::<Vec<_>>().join(", ")));
        }
        match Check::errors_of(&checks).as_slice() {
            [] => report.push("No check fails.".into()),
            errors => report.push(format!("These errors remain:\n{}", errors.join("\n\n"))),
        }
        Ok(Outcome::saying(report.join(" ")).staging(fixes))
    }
}

/// Only files that an error names are touched.
fn mechanical_fixes(bench: &Workbench<'_>, checks: &[Check]) -> FileChanges {
    let errors = Check::errors_of(checks).join("\n");
    let named = bench.tree.iter().filter(|(path, _)| errors.contains(path));
    named
        .filter_map(|(path, file)| {
            Some((path.to_owned(), Some(code::fix(path, file.text()?, &bench.tree)?.into())))
        })
        .collect()
}
