//! What the guard knows of the database's tables, views and functions.

use std::collections::HashMap;

use crate::sql::{
    effect::{Access, Effect, Returns, Routine},
    name::{Name, is_protected_schema, listed},
    privacy,
};

/// The tables that a bare name finds once their schema is on the search path.
const PROTECTED_TABLES: [(&str, &str); 6] = [
    (
        "auth",
        "audit_log_entries flow_state identities instances mfa_factors one_time_tokens refresh_tokens sessions users",
    ),
    ("storage", "buckets migrations objects prefixes"),
    ("supabase_migrations", "schema_migrations"),
    ("shopwright", "applied saved_rows"),
    ("vault", "secrets"),
    ("cron", "job"),
];

#[derive(Clone, Debug, Default)]
pub(super) struct Catalog {
    relations: HashMap<Name, Relation>,
    /// By bare name, with every overload and every earlier version: a call is weighed as the worst of them.
    routines: HashMap<String, Vec<Routine>>,
    /// Every schema that the migration or one of its functions has put on the search path.
    searched: Vec<String>,
    /// A bare name may no longer mean a table in `public`.
    wandering: bool,
}

#[derive(Clone, Debug, Default)]
struct Relation {
    columns: Option<Vec<(String, String)>>,
    /// Made by this change set, so that none of the owner's rows are in it.
    new: bool,
    /// It took its rows or its place from a table of customers' data.
    personal: bool,
    triggers: Vec<Name>,
    view: Option<View>,
}

#[derive(Clone, Debug)]
struct View {
    query: Access,
    as_owner: bool,
}

impl Catalog {
    pub(super) fn reset_search_path(&mut self) {
        self.searched.clear();
        self.wandering = false;
    }

    pub(super) fn search(&mut self, schemas: &[String], now: bool) {
        self.searched.extend(schemas.iter().filter(|schema| is_protected_schema(schema)).cloned());
        self.wandering |=
            now && schemas.first().is_some_and(|first| !listed("public $user", first) && !first.is_empty());
    }

    /// The object's full name, if it is not the shop's to change.
    pub(super) fn protected(&self, object: &Name) -> Option<Name> {
        // The functions that rehearse a migration.
        if object.name.starts_with("shopwright_") {
            return Some(object.clone());
        }
        if object.schema.is_some() {
            return object.is_protected().then(|| object.clone());
        }
        if object.name.starts_with("pg_") {
            return Some(Name::new("pg_catalog", &object.name));
        }
        let is_found = |(schema, tables): &(&str, &str)| {
            self.searched.iter().any(|searched| searched == schema) && listed(tables, &object.name)
        };
        PROTECTED_TABLES.into_iter().find(is_found).map(|(schema, _)| Name::new(schema, &object.name))
    }

    /// The same, for a write, which passes through a view.
    pub(super) fn protected_under(&self, table: &Name) -> Option<Name> {
        let under = self.get(table).and_then(|known| known.view.as_ref()).map(|view| &view.query.relations);
        self.protected(table).or_else(|| under?.iter().find_map(|source| self.protected(source)))
    }

    pub(super) fn is_new(&self, table: &Name) -> bool {
        (table.schema.is_some() || !self.wandering) && self.get(table).is_some_and(|known| known.new)
    }

    pub(super) fn is_personal(&self, table: &Name) -> bool {
        let known = self.get(table);
        let table = self.protected(table).unwrap_or_else(|| table.clone());
        match known {
            Some(known) if known.personal || known.view.is_some() => known.personal,
            _ => privacy::looks_personal(&table, known.and_then(|known| known.columns.as_deref())),
        }
    }

    pub(super) fn create(
        &mut self,
        table: &Name,
        columns: Vec<(String, String)>,
        sources: &[Name],
        certain: bool,
    ) {
        let new = certain && (table.schema.is_some() || !self.wandering);
        let personal = sources.iter().any(|source| self.is_personal(source));
        let known = self.entry(table);
        known.new |= new;
        known.personal |= personal;
        if new || known.columns.is_none() {
            known.columns = sources.is_empty().then_some(columns);
        }
    }

    /// Records a column's type, and returns the one that it had.
    pub(super) fn set_column(&mut self, table: &Name, column: &str, kind: &str) -> Option<String> {
        let columns = self.entry(table).columns.as_mut()?;
        let old =
            columns.iter().position(|(name, _)| name == column).map(|index| columns.swap_remove(index).1);
        columns.push((column.into(), kind.into()));
        old
    }

    pub(super) fn rename(&mut self, from: &Name, to: &Name) {
        let moved = Relation { personal: self.is_personal(from), ..self.entry(from).clone() };
        self.entry(from).new = false;
        *self.entry(to) = moved;
        let bodies = self.routines(from).to_vec();
        self.routines.entry(to.name.clone()).or_default().extend(bodies);
    }

    /// Of one table, or of all.
    pub(super) fn forget_newness(&mut self, table: Option<&Name>) {
        match table {
            Some(table) => self.entry(table).new = false,
            None => self.relations.values_mut().for_each(|known| known.new = false),
        }
    }

    pub(super) fn define_view(&mut self, view: &Name, query: Access, as_owner: bool) {
        let personal = query.relations.iter().any(|source| self.is_personal(source));
        *self.entry(view) =
            Relation { personal, view: Some(View { query, as_owner }), ..Relation::default() };
    }

    pub(super) fn define(&mut self, routine: Routine) {
        self.routines.entry(routine.name.name.clone()).or_default().push(routine);
    }

    pub(super) fn routines(&self, function: &Name) -> &[Routine] {
        self.routines.get(&function.name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn add_trigger(&mut self, table: &Name, function: &Name) {
        self.entry(table).triggers.push(function.clone());
    }

    pub(super) fn triggers(&self, table: &Name) -> Vec<Name> {
        self.get(table).map(|known| known.triggers.clone()).unwrap_or_default()
    }

    /// False if the object is not one that we know.
    pub(super) fn act_as_owner(&mut self, object: &Name, yes: bool) -> bool {
        if let Some(view) = &mut self.entry(object).view {
            view.as_owner = yes;
            return true;
        }
        let latest = self.routines.get_mut(&object.name).and_then(|versions| versions.last_mut());
        latest.map(|routine| routine.definer = yes).is_some()
    }

    /// The customers' data that a view or a function hands to whoever may use it, past the policies.
    pub(super) fn leaked_by(&self, object: &Name) -> Option<Name> {
        let unchecked = |access: &Access| {
            access.relations.iter().find(|table| !access.checks_caller && self.is_personal(table)).cloned()
        };
        if let Some(view) = self.get(object).and_then(|known| known.view.as_ref()) {
            return unchecked(&view.query).filter(|_| view.as_owner);
        }
        let routine = self.routines(object).last().filter(|routine| routine.definer)?;
        match routine.returns {
            Returns::Trigger => None,
            Returns::Data => unchecked(&routine.access),
            Returns::Little => routine.effects.iter().find_map(|effect| match effect {
                Effect::Loses { table, .. } if !routine.access.checks_caller && self.is_personal(table) => {
                    Some(table.clone())
                }
                _ => None,
            }),
        }
    }

    pub(super) fn relations(&self) -> impl Iterator<Item = &Name> {
        self.relations.keys()
    }

    pub(super) fn views(&self) -> impl Iterator<Item = &Name> {
        self.relations.iter().filter(|(_, known)| known.view.is_some()).map(|(name, _)| name)
    }

    pub(super) fn routine_names(&self) -> impl Iterator<Item = &Name> {
        self.routines.values().filter_map(|versions| Some(&versions.last()?.name))
    }

    fn get(&self, table: &Name) -> Option<&Relation> {
        self.relations.get(&qualified(table))
    }

    fn entry(&mut self, table: &Name) -> &mut Relation {
        self.relations.entry(qualified(table)).or_default()
    }
}

pub(super) fn qualified(object: &Name) -> Name {
    Name::new(object.schema.as_deref().unwrap_or("public"), &object.name)
}
