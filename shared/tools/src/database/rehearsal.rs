//! What any write must pass that touches a migration, or that stages an action for the owner's approval.

use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Migration, Result};
use shopwright_services::database::TYPES_PATH;

use crate::Workbench;

pub(crate) async fn rehearse(bench: &Workbench<'_>, mut outcome: Outcome) -> Result<Outcome> {
    let staged = &outcome.staged;
    let is_migration = |path: &String| path.starts_with(Migration::FOLDER) && path.ends_with(".sql");
    let migrates = staged.files.keys().chain(&outcome.unstaged).any(is_migration);
    // The scaffold brings its own types, and its migrations need no database until something uses one.
    let is_scaffolding = !bench.tree.is_on_scaffold() && staged.files.contains_key("shopwright.json");
    if is_scaffolding || !(migrates || staged.actions.iter().any(|action| action.needs_approval)) {
        return Ok(outcome);
    }
    let mut written = staged.files.iter().filter(|(path, content)| is_migration(path) && content.is_some());
    if let Some((path, _)) = written.find(|(path, _)| Migration::from_file(path, "").is_none()) {
        return Err(Error::invalid("bad_migration_name", format_args!("Supabase would never run {path}."))
            .hint("Send its SQL to run_migration, which names the file."));
    }

    let mut draft = bench.draft.clone();
    outcome.apply_to(&mut draft, &mut Default::default());
    let report = bench.workshop.rehearse(&draft).await?;

    if migrates && let Some(old_types) = bench.tree.text(TYPES_PATH) {
        let types = match report.schema {
            Some(schema) => schema.typescript(),
            None => bench.workshop.database().await?.schema().await?.typescript(),
        };
        if bench.base.text(TYPES_PATH) == Some(&types) {
            outcome.unstaged.extend(draft.files.contains_key(TYPES_PATH).then(|| TYPES_PATH.into()));
        } else if types != old_types {
            outcome.staged.files.insert(TYPES_PATH.into(), Some(types.as_str().into()));
            outcome.text += &format!("\n{TYPES_PATH} now describes the new schema.");
        }
    }
    for warning in &report.warnings {
        outcome.text += &format!("\n{warning}");
    }
    if report.card.is_some() {
        outcome.text += "\nNothing is applied until the owner approves it.";
        outcome.card = report.card;
    }
    Ok(outcome)
}
