//! A project's writing runs, in the order that they came. The first holds the project; the rest wait.

use shopwright_protocol::{Error, Result};
use shopwright_storage::{Expect, Key, Store, Write};

use super::project;

fn key(project: &str) -> Key {
    Key::new(project::partition(project), "line")
}

/// Joins the line unless the run is in it, and says whether it is first.
pub(crate) async fn join(store: &dyn Store, project: &str, run: &str) -> Result<bool> {
    loop {
        let (runs, unchanged) = store.read_versioned::<Vec<String>>(&key(project)).await?;
        let mut runs = runs.unwrap_or_default();
        if !runs.iter().any(|waiting| waiting == run) {
            runs.push(run.to_owned());
            if !store.commit(vec![Write::put(key(project), &runs).expect(unchanged)]).await? {
                continue;
            }
        }
        return Ok(runs[0] == run);
    }
}

/// If no run is in the line: what holds for as long as none has joined it.
pub(crate) async fn idle(store: &dyn Store, project: &str) -> Result<Option<Expect>> {
    let (runs, unchanged) = store.read_versioned::<Vec<String>>(&key(project)).await?;
    Ok(runs.is_none_or(|runs| runs.is_empty()).then_some(unchanged))
}

/// The write that makes the run first in a line that is still [`idle`].
pub(crate) fn take(project: &str, run: &str, idle: Expect) -> Write {
    Write::put(key(project), &[run]).expect(idle)
}

/// The write that takes the run out of the line, if it is in it.
pub(crate) async fn leave(store: &dyn Store, project: &str, run: &str) -> Result<Option<Write>> {
    let (runs, unchanged) = store.read_versioned::<Vec<String>>(&key(project)).await?;
    let (ours, others): (Vec<_>, Vec<_>) = runs.into_iter().flatten().partition(|waiting| waiting == run);
    Ok((!ours.is_empty()).then(|| Write::put(key(project), &others).expect(unchanged)))
}

/// If no run is in the line, a check that fails a commit once one has joined.
pub(crate) async fn while_empty(store: &dyn Store, project: &str) -> Result<Option<Write>> {
    Ok(idle(store, project).await?.map(|unchanged| Write::check(key(project)).expect(unchanged)))
}

/// For what must not happen in the middle of a run.
pub(crate) fn busy() -> Error {
    Error::conflict("project_busy", "The project is being changed right now.")
        .hint("Try again once that has finished.")
}
