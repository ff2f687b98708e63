use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Result};

use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RestoreVersion {
    action: Action,
    /// A commit from `list`, or a run id
    version: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    List,
    Undo,
    ReturnTo,
    Draft,
}

/// Where no version or run is named, the latest is meant.
#[derive(Debug, Serialize, Deserialize)]
pub enum Restoration {
    List,
    Undo(Option<String>),
    ReturnTo(String),
    Draft(Option<String>),
}

impl Tool for RestoreVersion {
    const NAME: &str = "restore_version";
    const DESCRIPTION: &str = "Go back, as a new commit: `undo` one change (default: the latest), `return_to` a version, \
        or stage the latest rejected `draft` again. Tell the owner what it could not undo.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let wanted = match (self.action, self.version.filter(|version| !version.trim().is_empty())) {
            (Action::List, _) => Restoration::List,
            (Action::Undo, version) => Restoration::Undo(version),
            (Action::Draft, run) => Restoration::Draft(run),
            (Action::ReturnTo, Some(version)) => Restoration::ReturnTo(version),
            (Action::ReturnTo, None) => {
                return Err(Error::invalid("bad_arguments", "`return_to` needs a version.")
                    .hint("Find it with `list`."));
            }
        };
        bench.workshop.restore(&bench.draft.files, wanted).await
    }
}
