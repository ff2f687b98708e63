//! Weighs effects against what is known of the database.

mod catalog;
mod exposure;

use std::collections::HashSet;

use self::{catalog::Catalog, exposure::Exposures};
use super::{
    Judgement, Reason, Statement, Verdict, describe,
    effect::{Effect, Routine},
    functions,
    name::Name,
    parse, types,
};

/// Judges the migrations of one change set, in order: each is weighed against what the earlier ones made.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    catalog: Catalog,
    /// A deploy is serving code that was written for today's schema.
    live: bool,
}

impl Guard {
    #[must_use]
    pub fn live(self, live: bool) -> Self {
        Self { live, ..self }
    }

    /// Tells the guard of a table that exists, with its columns' names and types.
    pub fn learn_table(&mut self, schema: &str, name: &str, columns: Vec<(String, String)>) {
        self.catalog.create(&Name::new(schema, name), columns, &[], false);
    }

    /// Tells the guard of functions and views that exist, by the statements that would create them.
    pub fn learn_definitions(&mut self, definitions: &[&str]) {
        parse::with_room(|| {
            for definition in definitions {
                self.weigh(definition);
            }
        });
    }

    /// The tables and views that hold customers' data, each with its schema.
    pub fn personal_relations(&self) -> Vec<(&str, &str)> {
        let personal = self.catalog.relations().filter(|name| self.catalog.is_personal(name));
        personal.filter_map(|name| Some((name.schema.as_deref()?, name.name.as_str()))).collect()
    }

    pub fn judge(&mut self, sql: &str) -> Judgement {
        let sql = sql.strip_prefix('\u{feff}').unwrap_or(sql);
        parse::with_room(|| self.weigh(sql))
            .unwrap_or_else(|| refused(parse::refusal(sql, 0, "starts SQL that could not be parsed")))
    }

    fn weigh(&mut self, sql: &str) -> Judgement {
        let statements = match parse::statements(sql) {
            Ok(statements) => statements,
            Err(reason) => return refused(reason),
        };
        self.catalog.reset_search_path();
        let mut judgement = Judgement::default();
        let mut exposures = Exposures::default();
        for (statement, node) in statements {
            let is_block = node.kind() == squawk_syntax::SyntaxKind::DO;
            let mut scale = Scale {
                guard: self,
                judgement: &mut judgement,
                exposures: &mut exposures,
                statement: &statement,
                entered: HashSet::new(),
            };
            scale.weigh_all(&describe::effects(&node, 0), if is_block { When::Perhaps } else { When::Now });
            judgement.statements.push(statement);
        }
        judgement.reasons.extend(exposures.into_reasons());
        let verdict = judgement.verdict();
        judgement.reasons.retain(|reason| reason.verdict == verdict);
        judgement
    }
}

fn refused(reason: Reason) -> Judgement {
    Judgement { reasons: vec![reason], ..Judgement::default() }
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    Now,
    /// In a block or a function that runs now, where a condition may skip it.
    Perhaps,
    /// In a function that is only being defined.
    Later,
}

/// The weighing of one statement.
struct Scale<'a> {
    guard: &'a mut Guard,
    judgement: &'a mut Judgement,
    exposures: &'a mut Exposures,
    statement: &'a Statement,
    /// The functions whose bodies are already counted, since they may call each other.
    entered: HashSet<String>,
}

impl Scale<'_> {
    fn weigh_all(&mut self, effects: &[Effect], when: When) {
        for effect in effects {
            if let Some(does) = self.refusal(effect) {
                self.note(Verdict::Refuse, does);
            }
            match effect {
                Effect::SetsSearchPath(schemas) => self.guard.catalog.search(schemas, when != When::Later),
                Effect::DefinesRoutine(routine) => self.define(routine, when),
                _ if when != When::Later => self.weigh_running(effect, when),
                _ => {}
            }
        }
    }

    /// What is forbidden is forbidden to write down too, since anything may call it later.
    fn refusal(&self, effect: &Effect) -> Option<String> {
        let not_ours = |how: &str, table: Name| format!("{how} {table}, which is not one of the shop's own");
        let catalog = &self.guard.catalog;
        match effect {
            Effect::Refused(does) => Some(does.clone()),
            Effect::Alters(object) => catalog.protected(object).map(|object| not_ours("changes", object)),
            Effect::Loses { table, how } => catalog.protected_under(table).map(|table| match how.as_str() {
                "overwrites rows of" if table.is("storage", "buckets") => {
                    "overwrites a bucket: use `on conflict do nothing`".into()
                }
                _ => not_ours(how, table),
            }),
            Effect::Inserts(table) => catalog
                .protected_under(table)
                .filter(|table| !table.is_in("storage") && !table.is_in("auth"))
                .map(|table| not_ours("writes to", table)),
            _ => None,
        }
    }

    fn weigh_running(&mut self, effect: &Effect, when: When) {
        let catalog = &mut self.guard.catalog;
        match effect {
            Effect::Held(does) => self.note(Verdict::Approve, does.clone()),
            Effect::Truncates => self.judgement.truncates = true,
            Effect::Loses { table, how } => {
                if !catalog.is_new(table) {
                    self.note(Verdict::Approve, format!("{how} {table}"));
                }
                self.fire_triggers(table);
            }
            Effect::Inserts(table) => {
                if catalog.protected(table).is_some_and(|table| table.is_in("auth")) {
                    self.note(Verdict::Approve, "creates an account that can sign in".into());
                }
                self.fire_triggers(table);
            }
            Effect::Breaks { table, how } if self.guard.live && !catalog.is_new(table) => {
                self.note(Verdict::Approve, format!("{how} {table}, which the live site does not expect"));
            }
            Effect::Retypes { table, column, to, converts } => {
                let from = catalog.set_column(table, column, to);
                if !catalog.is_new(table) && (*converts || !types::widens(from.as_deref(), to)) {
                    self.judgement.narrows = true;
                    self.note(Verdict::Approve, format!("may cut or change the values of {table}.{column}"));
                }
            }
            Effect::Creates { table, columns, sources, certain } => {
                catalog.create(table, columns.clone(), sources, *certain && when == When::Now);
            }
            Effect::AddsColumn { table, column, kind } => drop(catalog.set_column(table, column, kind)),
            Effect::Renames { from, to } => catalog.rename(from, to),
            Effect::Drops(table) => catalog.forget_newness(Some(table)),
            Effect::Adopts => catalog.forget_newness(None),
            Effect::AddsTrigger { table, function } => catalog.add_trigger(table, function),
            Effect::Calls { function, now } => self.call(function, *now),
            Effect::MayCall(name) => self.call(&Name { schema: None, name: name.clone() }, false),
            _ => self.exposures.weigh(effect, catalog, self.statement, when == When::Now),
        }
    }

    fn define(&mut self, routine: &Routine, when: When) {
        self.weigh_all(&routine.effects, When::Later);
        self.guard.catalog.define(routine.clone());
        if when != When::Later {
            self.exposures.consider(&routine.name, &self.guard.catalog, self.statement);
        }
    }

    fn call(&mut self, function: &Name, now: bool) {
        let bodies = self.guard.catalog.routines(function).to_vec();
        if bodies.is_empty() && now && !functions::is_harmless(function) {
            self.note(
                Verdict::Approve,
                format!("calls {function}, whose effect on the shop's rows is not known"),
            );
        }
        if self.entered.insert(function.name.clone()) {
            for body in bodies {
                self.weigh_all(&body.effects, When::Perhaps);
            }
        }
    }

    fn fire_triggers(&mut self, table: &Name) {
        for function in self.guard.catalog.triggers(table) {
            self.call(&function, false);
        }
    }

    fn note(&mut self, verdict: Verdict, does: String) {
        let reasons = &mut self.judgement.reasons;
        let mut for_this_line = reasons.iter().rev().take_while(|said| said.statement == *self.statement);
        if !for_this_line.any(|said| said.does == does) {
            reasons.push(Reason { verdict, statement: self.statement.clone(), does });
        }
    }
}
