//! `lib/site.ts`: the site's name, language, currency and menu.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use shopwright_protocol::{Error, Result, Tree};

use super::draft::Draft;
use crate::{source::literal::Literal, spec::SiteType};

pub(super) const PATH: &str = "lib/site.ts";

/// The plain facts in `lib/site.ts`. One that the owner computes in code is empty.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    #[serde(rename = "type")]
    pub site_type: SiteType,
    pub language: String,
    pub currency: String,
    pub description: String,
    pub business: BTreeMap<String, String>,
}

/// Reads the site as it is now, hand edits included.
pub fn profile(tree: &Tree) -> Option<Profile> {
    serde_json::from_value(Literal::find(tree.text(PATH)?, "site")?.values().into()).ok()
}

fn literal(source: &str) -> Result<Literal<'_>> {
    Literal::find(source, "site").ok_or_else(|| {
        Error::invalid("edited_by_hand", format_args!("{PATH} no longer has a plain `site` object"))
            .hint("Make this change with the file tools.")
    })
}

impl Draft {
    pub(super) fn profile(&self) -> Profile {
        profile(&self.tree).unwrap_or_default()
    }

    pub(super) fn site_value(&self, name: &str) -> Option<Value> {
        literal(self.tree.text(PATH)?).ok()?.values().remove(name)
    }

    /// Sets a value that was asked for by name. Null removes it.
    pub(super) fn set_site_value(&mut self, name: &str, value: &Value) -> Result<()> {
        let edited = literal(&self.source(PATH)?)?.with(name, value);
        self.tree.write(PATH, edited);
        self.record_value(PATH, name, (!value.is_null()).then(|| value.to_string()).as_deref());
        Ok(())
    }

    /// Sets a value, unless it was changed by hand.
    pub(super) fn offer_site_value(&mut self, name: &str, value: &Value) -> Result<()> {
        let current = literal(&self.source(PATH)?)?.describe(name);
        let is_same = current.as_deref().unwrap_or("null") == value.to_string().as_str();
        if !is_same && self.value_is_by_hand(PATH, name, current.as_deref()) {
            self.keep_value(PATH, name);
            return Ok(());
        }
        self.set_site_value(name, value)
    }
}
