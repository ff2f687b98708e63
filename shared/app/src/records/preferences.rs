//! A project's brand rules, which every conversation about it is told.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result};
use shopwright_storage::{Key, Store};
use utoipa::ToSchema;

use super::project;
use crate::app::derived_id;

/// Each is paid for on every model call.
const MAX_PREFERENCES: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Preference {
    pub(crate) id: String,
    pub(crate) rule: String,
}

fn key(project: &str) -> Key {
    Key::new(project::partition(project), "preferences")
}

/// Oldest first.
pub(crate) async fn list(store: &dyn Store, project: &str) -> Result<Vec<Preference>> {
    Ok(store.read(&key(project)).await?.unwrap_or_default())
}

/// A rule that is there already only becomes the newest, so a retry adds nothing.
pub(crate) async fn save(store: &dyn Store, project: &str, rule: &str) -> Result<()> {
    let id = derived_id(&[&rule.to_lowercase()]);
    let add = |saved: Option<Vec<Preference>>| {
        let mut saved = saved.unwrap_or_default();
        saved.retain(|preference| preference.id != id);
        if saved.len() >= MAX_PREFERENCES {
            let fault = format!(
                "This project has {MAX_PREFERENCES} preferences, which is the most that it can hold."
            );
            return Err(
                Error::conflict("too_many_preferences", fault).hint("The owner must delete one first.")
            );
        }
        saved.push(Preference { id: id.clone(), rule: rule.into() });
        Ok(saved)
    };
    store.update(&key(project), add).await.map(drop)
}

/// Gives those that are left.
pub(crate) async fn delete(store: &dyn Store, project: &str, id: &str) -> Result<Vec<Preference>> {
    let remove = |saved: Option<Vec<Preference>>| {
        let mut saved = saved.unwrap_or_default();
        let position = saved.iter().position(|preference| preference.id == id).ok_or_else(|| {
            Error::not_found("no_such_preference", "This project has no preference with that id.")
                .hint("List them to see their ids.")
        })?;
        saved.remove(position);
        Ok(saved)
    };
    store.update(&key(project), remove).await
}
