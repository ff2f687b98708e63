//! The shape of the shop's own tables and functions, and how a model reads it.

use std::fmt;

use serde::Deserialize;
use shopwright_checks::sql::Guard;

pub(super) const QUERY: &str = include_str!("sql/schema.sql");

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Schema {
    pub(super) relations: Vec<Relation>,
    pub(super) functions: Vec<Function>,
    pub(super) enums: Vec<Enum>,
    storage_policies: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Relation {
    pub schema: String,
    pub name: String,
    /// The statement that makes it, if it is a view.
    pub view: Option<String>,
    pub columns: Vec<Column>,
    pub references: Vec<Reference>,
    row_security: bool,
    constraints: Vec<String>,
    grants: Vec<String>,
    policies: Vec<String>,
    triggers: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    pub default: Option<String>,
    /// No insert or update may set it.
    pub computed: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Reference {
    pub name: String,
    pub columns: Vec<String>,
    pub schema: String,
    pub table: String,
    pub targets: Vec<String>,
    pub unique: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Function {
    pub schema: String,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: String,
    pub returns_set: bool,
    signature: String,
    definition: String,
    definer: bool,
    callers: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub output: bool,
    pub optional: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Enum {
    pub schema: String,
    pub name: String,
    pub labels: Vec<String>,
}

impl Schema {
    pub fn table_count(&self) -> usize {
        self.tables().count()
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &Relation> {
        self.relations.iter().filter(|relation| relation.view.is_none())
    }

    /// The statements that would make its views and functions.
    pub(super) fn definitions(&self) -> impl Iterator<Item = &str> {
        let views = self.relations.iter().filter_map(|relation| relation.view.as_deref());
        views.chain(self.functions.iter().map(|function| function.definition.as_str()))
    }

    /// A guard that knows all of this.
    pub(super) fn guard(&self) -> Guard {
        let mut guard = Guard::default();
        for table in self.tables() {
            let columns = table.columns.iter().map(|column| (column.name.clone(), column.kind.clone()));
            guard.learn_table(&table.schema, &table.name, columns.collect());
        }
        guard.learn_definitions(&self.definitions().collect::<Vec<_>>());
        guard
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Enum { schema, name, labels } in &self.enums {
            writeln!(f, "enum {schema}.{name}: {}", labels.join(", "))?;
        }
        for relation in &self.relations {
            write!(f, "{relation}")?;
        }
        for Function { schema, name, signature, definer, callers, .. } in &self.functions {
            let rights = if *definer { ", security definer" } else { "" };
            let callers = if callers.is_empty() { "no API role".into() } else { callers.join(", ") };
            writeln!(f, "function {schema}.{name}{signature}{rights}; granted to {callers}")?;
        }
        self.storage_policies
            .iter()
            .try_for_each(|policy| writeln!(f, "policy on storage.objects: {}", one_line(policy)))
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, security) = match &self.view {
            Some(view) if view.contains("security_invoker=t") || view.contains("security_invoker=on") => {
                ("view", "security invoker")
            }
            Some(_) => ("view", "passes the policies of its tables"),
            None => ("table", if self.row_security { "RLS on" } else { "RLS OFF" }),
        };
        writeln!(f, "{kind} {}.{} ({security})", self.schema, self.name)?;
        let columns: Vec<_> = self.columns.iter().map(Column::to_string).collect();
        writeln!(f, "  {}", columns.join(", "))?;
        if !self.constraints.is_empty() {
            writeln!(f, "  {}", one_line(&self.constraints.join(", ")))?;
        }
        writeln!(
            f,
            "  grants: {}",
            if self.grants.is_empty() { "none".into() } else { self.grants.join("; ") }
        )?;
        self.policies.iter().try_for_each(|policy| writeln!(f, "  policy {}", one_line(policy)))?;
        self.triggers.iter().try_for_each(|trigger| writeln!(f, "  trigger {trigger}"))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.replace("timestamp with time zone", "timestamptz");
        write!(f, "{} {kind}{}", self.name, if self.required { " not null" } else { "" })?;
        match &self.default {
            Some(value) if self.computed => write!(f, " always {value}"),
            Some(value) => write!(f, " default {}", value.trim_end_matches("::text")),
            None => Ok(()),
        }
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
