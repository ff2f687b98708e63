//! What the model and the owner are told of a change to the site.

use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, text};
use shopwright_storefront::{self as storefront, scaffold};

/// Stages `change`. `done` opens the report, as in "Built the site".
pub(super) fn report(done: &str, change: storefront::Outcome) -> Outcome {
    let storefront::Outcome { files, rows, kept, failed, notes } = change;
    // The scaffold's own files, fonts and bookkeeping would only bury the ones worth knowing of.
    let bare = scaffold();
    let paths = |is_written: bool| -> Vec<String> {
        let worth_naming = files.iter().filter(|(path, content)| {
            let is_bare = content.is_some() && bare.get(path).map(|file| &file.content) == content.as_ref();
            content.is_some() == is_written
                && !is_bare
                && !path.starts_with("app/fonts/")
                && *path != "shopwright.json"
        });
        worth_naming.map(|(path, _)| path.clone()).collect()
    };
    let list = |label: &str, names: Vec<String>, gap: &str| {
        (!names.is_empty()).then(|| format!("{label}: {}", names.join(gap)))
    };

    let opening = match files.len() {
        0 if rows.is_none() => "Nothing changed.".to_owned(),
        count => format!("{done}: {}", text::count(count, "file")),
    };
    let lines = [
        Some(opening),
        list("Written", paths(true), ", "),
        list("Deleted", paths(false), ", "),
        rows.as_ref().map(|rows| rows.summary.clone()),
        list(
            "Kept, because they were changed by hand (tell the owner)",
            Vec::from_iter(kept.iter().cloned()),
            ", ",
        ),
        list("Failed", failed, "\n"),
    ];
    let mut outcome =
        Outcome::saying(lines.into_iter().flatten().chain(notes).collect::<Vec<_>>().join("\n"));
    if !kept.is_empty() {
        outcome.summary += &format!(" (kept your edits to {})", Vec::from_iter(kept).join(", "));
    }
    outcome.staging(ChangeSet { files, actions: Vec::from_iter(rows), ..ChangeSet::default() })
}
