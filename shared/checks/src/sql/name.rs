//! Names of tables and functions, as PostgreSQL reads them whatever their case and quoting.

use std::fmt;

use squawk_syntax::{
    SyntaxKind::{self, *},
    SyntaxNode,
    ast::{self, AstNode, normalize_name_node},
};

/// Schemas that belong to PostgreSQL, Supabase or Shopwright, not to the shop.
const PROTECTED_SCHEMAS: &str = "auth cron graphql graphql_public information_schema net pgbouncer pgsodium \
    realtime shopwright storage supabase_functions supabase_migrations vault";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub schema: Option<String>,
    pub name: String,
}

impl Name {
    pub(super) fn new(schema: &str, name: &str) -> Self {
        Self { schema: Some(schema.into()), name: name.into() }
    }

    fn from_parts(mut parts: Vec<String>) -> Option<Self> {
        Some(Self { name: parts.pop()?, schema: parts.pop() })
    }

    /// The name in a node that holds nothing but a dotted path.
    pub(super) fn of(node: &SyntaxNode) -> Option<Self> {
        let is_part = |part: &SyntaxNode| matches!(part.kind(), PATH_SEGMENT | PATH_SEGMENT_REF | NAME_REF);
        Self::from_parts(
            node.descendants().filter(is_part).map(|part| normalize_name_node(&part).into_owned()).collect(),
        )
    }

    /// The function that a call names. SQL's own forms, such as `extract(… from …)`, name none.
    pub(super) fn called_by(call: &SyntaxNode) -> Option<Self> {
        Self::of(ast::CallExpr::cast(call.clone())?.expr()?.syntax())
    }

    /// The objects that a statement or clause is about, as opposed to those that it mentions further down.
    pub(super) fn subjects(node: &SyntaxNode) -> Vec<Self> {
        let names = |child: SyntaxNode| match child.kind() {
            TABLE_NAME | TABLE_NAME_REF | RELATION_NAME_REF | VIEW | VIEW_REF | INDEX_REF | SEQUENCE
            | SEQUENCE_REF | TYPE_NAME | TYPE_NAME_REF | DOMAIN | DOMAIN_REF | FUNCTION_NAME
            | FUNCTION_NAME_REF | PROCEDURE_NAME | PROCEDURE_NAME_REF | ROUTINE_NAME_REF => {
                Self::of(&child).into_iter().collect()
            }
            RELATION_NAME | TABLE_RELATION_NAME | TABLE_LIST | ON_TABLE | ON_RELATION | INTO_CLAUSE
            | FUNCTION_SIG | FUNCTION_SIG_LIST | PROCEDURE_SIG | PROCEDURE_SIG_LIST | ROUTINE_SIG
            | ROUTINE_SIG_LIST => Self::subjects(&child),
            _ => Vec::new(),
        };
        node.children().flat_map(names).collect()
    }

    pub(super) fn subject(node: &SyntaxNode) -> Option<Self> {
        Self::subjects(node).into_iter().next()
    }

    /// Every table and view that is read or written anywhere under a node.
    pub(super) fn relations(node: &SyntaxNode) -> impl Iterator<Item = Self> + use<> {
        node.descendants()
            .filter(|part| matches!(part.kind(), RELATION_NAME_REF | TABLE_NAME_REF))
            .filter_map(|part| Self::of(&part))
    }

    pub(super) fn is(&self, schema: &str, name: &str) -> bool {
        self.is_in(schema) && self.name == name
    }

    pub(super) fn is_in(&self, schema: &str) -> bool {
        self.schema.as_deref() == Some(schema)
    }

    pub(super) fn is_protected(&self) -> bool {
        self.schema.as_deref().is_some_and(is_protected_schema)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.schema.as_deref() {
            None | Some("public") => f.write_str(&self.name),
            Some(schema) => write!(f, "{schema}.{}", self.name),
        }
    }
}

pub(super) fn is_protected_schema(schema: &str) -> bool {
    (schema.starts_with("pg_") && schema != "pg_temp") || listed(PROTECTED_SCHEMAS, schema)
}

/// Whether `word` is one of the words in `list`.
pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

pub(super) fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

pub(super) fn contains(node: &SyntaxNode, kind: SyntaxKind) -> bool {
    node.descendants().any(|part| part.kind() == kind)
}

/// The one-word names of a kind under a node, such as its roles or schemas.
pub(super) fn words(node: &SyntaxNode, kind: SyntaxKind) -> Vec<String> {
    node.descendants()
        .filter(|part| part.kind() == kind)
        .map(|part| normalize_name_node(&part).into_owned())
        .collect()
}

pub(super) fn strings(node: &SyntaxNode) -> impl Iterator<Item = String> + use<> {
    node.descendants().filter_map(ast::Literal::cast).filter_map(|literal| literal.string_value())
}
