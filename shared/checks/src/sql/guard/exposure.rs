//! What a migration leaves open to the public. A later statement may close what an earlier one opened.

use super::catalog::{Catalog, qualified};
use crate::sql::{
    Reason, Statement, Verdict,
    effect::{Effect, Objects},
    name::Name,
};

#[derive(Default)]
pub(super) struct Exposures(Vec<Exposure>);

struct Exposure {
    /// The view or function that does it. A policy is closed by nothing that we follow.
    object: Option<Name>,
    /// The roles that it must still be revoked from.
    open_to: Vec<&'static str>,
    reason: Reason,
}

impl Exposures {
    /// `certain` is false for a statement that may be skipped, which therefore closes nothing.
    pub(super) fn weigh(
        &mut self,
        effect: &Effect,
        catalog: &mut Catalog,
        statement: &Statement,
        certain: bool,
    ) {
        match effect {
            Effect::OpensRows { table, through }
                if catalog.is_personal(table) && !through.iter().any(|other| catalog.is_personal(other)) =>
            {
                self.open(None, statement, format!("opens the customers' data in {table} to anyone"));
            }
            Effect::DefinesView { view, query, invoker } => {
                catalog.define_view(view, query.clone(), !invoker);
                self.consider(view, catalog, statement);
            }
            Effect::ActsAsOwner { object, yes: true } => {
                if !catalog.act_as_owner(object, true) && catalog.is_personal(object) {
                    self.open(None, statement, format!("lets {object} pass the policies on customers' data"));
                }
                self.consider(object, catalog, statement);
            }
            Effect::ActsAsOwner { object, yes: false } if certain => {
                catalog.act_as_owner(object, false);
                self.0.retain(|open| open.object != Some(qualified(object)));
            }
            Effect::Grants(objects) => {
                if reaches_accounts(objects) {
                    self.open(None, statement, "opens the customers' accounts to anyone".into());
                }
                for object in named(objects, catalog) {
                    self.grant(&object, catalog, statement);
                }
            }
            Effect::Revokes { objects, roles } if certain => {
                let objects = named(objects, catalog);
                for open in self
                    .0
                    .iter_mut()
                    .filter(|open| open.object.as_ref().is_some_and(|it| objects.contains(it)))
                {
                    open.open_to.retain(|role| !roles.iter().any(|revoked| revoked == role));
                }
                self.0.retain(|open| !open.open_to.is_empty());
            }
            _ => {}
        }
    }

    /// A new function is everyone's to call. On projects with default grants, each visitor's role also gets a
    /// grant of its own, on functions and views.
    pub(super) fn consider(&mut self, object: &Name, catalog: &Catalog, statement: &Statement) {
        if self.grant(object, catalog, statement)
            && !catalog.routines(object).is_empty()
            && let Some(open) = self.0.last_mut()
        {
            open.open_to.push("public");
        }
    }

    fn grant(&mut self, object: &Name, catalog: &Catalog, statement: &Statement) -> bool {
        let Some(table) = catalog.leaked_by(object) else { return false };
        let does = format!(
            "opens the customers' data in {table} to anyone through {object}, which passes the policies"
        );
        self.open(Some(qualified(object)), statement, does);
        true
    }

    fn open(&mut self, object: Option<Name>, statement: &Statement, does: String) {
        let reason = Reason { verdict: Verdict::Approve, statement: statement.clone(), does };
        self.0.push(Exposure { object, open_to: vec!["anon", "authenticated"], reason });
    }

    pub(super) fn into_reasons(self) -> impl Iterator<Item = Reason> {
        let mut reasons: Vec<_> = self.0.into_iter().map(|open| open.reason).collect();
        reasons.dedup_by(|later, earlier| later.does == earlier.does);
        reasons.into_iter()
    }
}

fn reaches_accounts(objects: &Objects) -> bool {
    match objects {
        Objects::Named(names) => names.iter().any(|name| name.is_in("auth") || name.is_in("vault")),
        Objects::Tables { schemas } => schemas.iter().any(|schema| schema == "auth" || schema == "vault"),
        Objects::Routines { .. } => false,
    }
}

fn named(objects: &Objects, catalog: &Catalog) -> Vec<Name> {
    let (all, schemas): (Vec<_>, _) = match objects {
        Objects::Named(names) => return names.iter().map(qualified).collect(),
        Objects::Tables { schemas } => (catalog.views().map(qualified).collect(), schemas),
        Objects::Routines { schemas } => (catalog.routine_names().map(qualified).collect(), schemas),
    };
    let mut found: Vec<_> =
        all.into_iter().filter(|name| schemas.iter().any(|schema| name.is_in(schema))).collect();
    found.sort_by_key(Name::to_string);
    found
}
