//! The schema as the `Database` type that supabase-js takes, so that a wrong column fails the type check.

use serde_json::json;

use super::schema::{Column, Function, Parameter, Reference, Relation, Schema};

pub const TYPES_PATH: &str = "lib/database.types.ts";

const HEAD: &str = "// Generated from the database's schema. Do not edit.

export type Json = string | number | boolean | null | { [key: string]: Json | undefined } | Json[];
";
const HELPERS: &str = r#"type Relations = Database["public"]["Tables"];
export type Tables<Name extends keyof Relations> = Relations[Name]["Row"];
export type TablesInsert<Name extends keyof Relations> = Relations[Name]["Insert"];
export type TablesUpdate<Name extends keyof Relations> = Relations[Name]["Update"];
export type Enums<Name extends keyof Database["public"]["Enums"]> = Database["public"]["Enums"][Name];
"#;

impl Schema {
    pub fn typescript(&self) -> String {
        let relations = |views: bool| {
            let wanted =
                move |relation: &&Relation| relation.schema == "public" && relation.view.is_some() == views;
            self.relations
                .iter()
                .filter(wanted)
                .map(|relation| (relation.name.as_str(), self.relation_type(relation)))
        };
        let callable: Vec<_> = self
            .functions
            .iter()
            .filter(|it| it.schema == "public" && !it.returns.ends_with("trigger"))
            .collect();
        let functions = callable.chunk_by(|a, b| a.name == b.name).map(|overloads| {
            let types: Vec<_> = overloads.iter().map(|function| self.function_type(function)).collect();
            (overloads[0].name.as_str(), types.join(" | "))
        });
        let enums = self
            .enums
            .iter()
            .filter(|it| it.schema == "public")
            .map(|it| (it.name.as_str(), union(&it.labels)));
        let sections = [
            section("Tables", relations(false)),
            section("Views", relations(true)),
            section("Functions", functions),
            section("Enums", enums),
            section("CompositeTypes", []),
        ];
        format!(
            "{HEAD}\nexport type Database = {{\n  public: {{\n{}  }};\n}};\n\n{HELPERS}",
            sections.concat()
        )
    }

    fn relation_type(&self, relation: &Relation) -> String {
        let mut columns: Vec<_> = relation.columns.iter().collect();
        columns.sort_by_key(|column| &column.name);
        let shape = |is_optional: fn(&Column) -> bool, is_written: bool| {
            object(columns.iter().map(|column| {
                let kind = self.value_type(&column.kind) + if column.required { "" } else { " | null" };
                let kind = if is_written && column.computed { "never".into() } else { kind };
                (column.name.as_str(), is_optional(column), kind)
            }))
        };
        let mut parts = vec![("Row", shape(|_| false, false))];
        if relation.view.is_none() {
            parts.push(("Insert", shape(|column| !column.required || column.default.is_some(), true)));
            parts.push(("Update", shape(|_| true, true)));
        }
        let references = relation.references.iter().filter(|reference| reference.schema == "public");
        parts.push((
            "Relationships",
            format!("[{}]", references.map(relationship).collect::<Vec<_>>().join(", ")),
        ));
        let lines: String = parts.iter().map(|(name, kind)| format!("        {name}: {kind};\n")).collect();
        format!("{{\n{lines}      }}")
    }

    fn function_type(&self, function: &Function) -> String {
        let fields = |output: bool| {
            let parameters =
                function.parameters.iter().filter(|it| it.output == output && !it.name.is_empty());
            let fields: Vec<_> = parameters
                .map(|Parameter { name, kind, optional, .. }| {
                    (name.as_str(), *optional, self.value_type(kind))
                })
                .collect();
            (!fields.is_empty()).then(|| object(fields))
        };
        let arguments = fields(false).unwrap_or_else(|| "Record<PropertyKey, never>".into());
        let result = fields(true).filter(|_| function.returns == "record" || function.returns_set);
        let result = result.unwrap_or_else(|| self.value_type(&function.returns));
        format!("{{ Args: {arguments}; Returns: {result}{} }}", if function.returns_set { "[]" } else { "" })
    }

    /// `kind` is as `format_type` spells it.
    fn value_type(&self, kind: &str) -> String {
        if let Some(item) = kind.strip_suffix("[]") {
            return format!("{}[]", self.value_type(item));
        }
        let name = kind.trim_start_matches("public.").trim_matches('"');
        let is_it = |schema: &str, other: &str| schema == "public" && other == name;
        if self.enums.iter().any(|it| is_it(&it.schema, &it.name)) {
            return format!("Enums<{}>", json!(name));
        }
        if self.tables().any(|it| is_it(&it.schema, &it.name)) {
            return format!("Tables<{}>", json!(name));
        }
        match name.split(['(', ' ']).next().unwrap_or(name) {
            "smallint" | "integer" | "bigint" | "numeric" | "real" | "double" => "number",
            "boolean" => "boolean",
            "json" | "jsonb" => "Json",
            "void" => "undefined",
            "text" | "character" | "citext" | "uuid" | "date" | "time" | "timestamp" | "interval"
            | "bytea" | "inet" | "money" | "vector" => "string",
            _ => "unknown",
        }
        .into()
    }
}

fn section<'a>(title: &str, entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let lines: String =
        entries.into_iter().map(|(name, kind)| format!("      {}: {kind};\n", key(name))).collect();
    if lines.is_empty() {
        return format!("    {title}: {{ [_ in never]: never }};\n");
    }
    format!("    {title}: {{\n{lines}    }};\n")
}

/// Each field by its name, whether it is optional, and its type.
fn object<'a>(fields: impl IntoIterator<Item = (&'a str, bool, String)>) -> String {
    let field = |(name, optional, kind)| format!("{}{}: {kind}", key(name), if optional { "?" } else { "" });
    format!("{{ {} }}", fields.into_iter().map(field).collect::<Vec<_>>().join("; "))
}

fn relationship(Reference { name, columns, table, targets, unique, .. }: &Reference) -> String {
    format!(
        "{{ foreignKeyName: {}; columns: {}; isOneToOne: {unique}; referencedRelation: {}; referencedColumns: {} }}",
        json!(name),
        json!(columns),
        json!(table),
        json!(targets)
    )
}

fn union(labels: &[String]) -> String {
    let quoted: Vec<_> = labels.iter().map(|label| json!(label).to_string()).collect();
    if quoted.is_empty() { "never".into() } else { quoted.join(" | ") }
}

fn key(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.starts_with(|first: char| first.is_ascii_digit());
    if is_plain { name.into() } else { json!(name).to_string() }
}
