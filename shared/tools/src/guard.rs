//! What every write must pass, whichever tool made it. A refused write stages nothing.

use shopwright_checks::code;
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Migration, Result, path};

use crate::Workbench;

const GENERATED_FOLDERS: [&str; 2] = ["node_modules", ".next"];

pub(crate) fn admit(bench: &Workbench<'_>, mut outcome: Outcome) -> Result<Outcome> {
    let files = &mut outcome.staged.files;
    files.retain(|path, content| bench.tree.get(path).map(|file| &file.content) != content.as_ref());
    if files.is_empty() {
        return Ok(outcome);
    }

    let after = bench.tree.with(files);
    if !bench.tree.paths().any(|file| path::file_name(file) == "package.json") && !after.is_on_scaffold() {
        return Err(Error::invalid("no_project", "The repository has no project yet.")
            .hint("Call scaffold_next_project first."));
    }
    for (path, content) in files.iter() {
        check_path(bench, path, content.is_some())?;
    }
    let changed: Vec<&str> = files.keys().map(String::as_str).collect();
    let findings: Vec<String> =
        code::inspect(&bench.tree, &after, &changed).iter().map(ToString::to_string).collect();
    if !findings.is_empty() {
        return Err(Error::invalid(Outcome::BROKE_THE_RULES, findings.join("\n"))
            .hint("Nothing was written. Mend that and send the call again."));
    }

    let as_in_the_base = files.extract_if(.., |path, content| {
        bench.base.get(path).filter(|file| file.is_ordinary()).map(|file| &file.content) == content.as_ref()
            && (content.is_some() || !bench.base.contains(path))
    });
    outcome.unstaged.extend(as_in_the_base.map(|(path, _)| path));
    Ok(outcome)
}

fn check_path(bench: &Workbench<'_>, path: &str, is_written: bool) -> Result<()> {
    let refuse = |why: &str, hint: &str| {
        Err(Error::forbidden("protected_path", format_args!("{path} {why}.")).hint(hint))
    };
    if path::normalize(path)? != path {
        return refuse("is not a plain path", "Give it from the repository's root.");
    }
    if path::is_secret(path) {
        return refuse(
            "is for secrets, and cannot be changed here",
            "Name the variable in .env.example, and tell the owner to set its value.",
        );
    }
    if path.starts_with(Migration::FOLDER) && bench.base.contains(path) {
        return refuse("has already been applied", "Make the change in a new migration, with run_migration.");
    }
    if !is_written {
        return Ok(());
    }
    if path.split('/').any(|name| GENERATED_FOLDERS.contains(&name)) {
        return refuse("is in a generated folder", "Change the source instead.");
    }
    if bench.tree.under(&format!("{path}/")).next().is_some() {
        return refuse("is a folder", "Name a file.");
    }
    match path.match_indices('/').map(|(slash, _)| &path[..slash]).find(|folder| bench.tree.contains(folder))
    {
        Some(file) => {
            refuse(&format!("would be inside {file}, which is not a folder"), "Choose another path.")
        }
        None => Ok(()),
    }
}
