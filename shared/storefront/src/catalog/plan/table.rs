//! The tables whose rows are saved and deleted by name.

use serde_json::{Value, json};

use super::Plan;
use crate::catalog::slug;

pub(super) struct Table {
    name: &'static str,
    pub(super) noun: &'static str,
    /// The column by which people know a row.
    label: &'static str,
    has_slug: bool,
}

pub(super) const CATEGORIES: Table =
    Table { name: "categories", noun: "category", label: "name", has_slug: true };
pub(super) const COUPONS: Table = Table { name: "coupons", noun: "coupon", label: "code", has_slug: false };
pub(super) const POLICIES: Table = Table { name: "policies", noun: "policy", label: "slug", has_slug: false };
pub(super) const POSTS: Table = Table { name: "posts", noun: "post", label: "title", has_slug: true };
pub(super) const SERVICES: Table = Table { name: "services", noun: "service", label: "name", has_slug: true };
pub(super) const SHIPPING: Table =
    Table { name: "shipping_rates", noun: "shipping rate", label: "name", has_slug: false };

impl Table {
    /// Sets the fields of `row` that are given on the row called `name`, or makes that row from them.
    /// `lacks` names a field without which there can be no new row.
    pub(super) fn save(&self, name: &str, mut row: Value, lacks: Option<&str>) -> Plan {
        let mut identity = json!({ self.label: name });
        if self.has_slug {
            identity["slug"] = json!(slug(name));
        }
        let changed = match given_columns(&mut row) {
            none if none.is_empty() => {
                row[self.label] = json!(name);
                vec![self.label.to_owned()]
            }
            columns => columns,
        };
        let mut all = [given_columns(&mut identity), changed.clone()].concat();
        all.sort();
        all.dedup();
        let free_slug = if self.has_slug { include_str!("../sql/free_slug.sql") } else { "" };
        let statements = self
            .fill(&include_str!("../sql/save.sql").replace("{free_slug}", free_slug))
            .replace("{changed}", &changed.join(", "))
            .replace("{all}", &all.join(", "));
        let input = json!({ "name": name, "row": row, "new": identity, "lacks": lacks });
        Plan::new(format!("Save {} {name:?}", self.noun), &statements, input)
    }

    pub(super) fn fill(&self, statements: &str) -> String {
        let Self { name, label, .. } = self;
        let by_slug = if self.has_slug { " or slug = input->>'name'" } else { "" };
        let names =
            format!("coalesce((select left(string_agg({label}, ', '), 600) from public.{name}), 'none')");
        statements
            .replace("{table}", name)
            .replace("{matches}", &format!("lower({label}) = lower(input->>'name'){by_slug}"))
            .replace("{names}", &names)
    }
}

/// Drops the fields that were not given, and names the rest. The names are ours, never a user's.
pub(super) fn given_columns(row: &mut Value) -> Vec<String> {
    let Some(fields) = row.as_object_mut() else { return Vec::new() };
    fields.retain(|_, value| !value.is_null());
    fields.keys().cloned().collect()
}
