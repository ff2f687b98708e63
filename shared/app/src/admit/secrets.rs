//! Keys that were pasted into a message.

use shopwright_checks::secrets;

use crate::records::project::Project;

/// The message with its keys masked, and what its answer must then say.
pub(super) fn mask(message: &str, project: &Project) -> (String, Option<String>) {
    let found = secrets::find(message);
    let Some(first) = found.first() else { return (message.to_owned(), None) };
    let mut kinds: Vec<&str> = found.iter().map(|secret| secret.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let remark = format!(
        "Your message held a secret ({}), which was masked: it was neither stored nor sent to a model. \
         Keys go in the project's secrets: `shopwright secrets -p {:?} set {}`.",
        kinds.join(", "),
        project.name,
        first.variable.unwrap_or("NAME"),
    );
    (secrets::mask(message), Some(remark))
}
