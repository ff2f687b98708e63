//! Calls, and which of the functions that come with the database are harmless or forbidden.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode},
};

use super::{
    describe::{DYNAMIC_SQL, OUTSIDE_ACCESS},
    effect::Effect,
    name::{Name, listed},
    settings,
};

/// The general-purpose functions in PostgreSQL 17's `pg_proc` that are not volatile, and a few volatile ones
/// that lose nothing, such as `random` and `nextval`.
const HARMLESS: &str = include_str!("harmless_functions.txt");

/// Starts of names, and what calling such a function does.
const FORBIDDEN: [(&str, &str); 4] = [
    ("setval", "sets a sequence, which no rollback undoes: use `alter sequence … restart`"),
    ("query_to_xml cursor_to_xml ts_stat ts_rewrite crosstab connectby xpath_table", DYNAMIC_SQL),
    (
        "pg_read_ pg_ls_ pg_stat_file pg_file_ pg_logdir_ lo_import lo_export lo_unlink lo_put lo_truncate \
         lo_open lowrite dblink http_get http_post http_put http_patch http_delete http_head http_request \
         http_set_",
        OUTSIDE_ACCESS,
    ),
    (
        "pg_terminate_ pg_cancel_ pg_reload_ pg_rotate_ pg_promote pg_switch_ pg_backup_ pg_create_ pg_drop_ \
         pg_copy_ pg_replication_ pg_logical_ pg_stat_reset pg_sleep pg_advisory_lock pg_try_advisory_lock",
        "interferes with the database server",
    ),
];

pub(super) fn call(node: &SyntaxNode) -> Vec<Effect> {
    let Some(function) = Name::called_by(node) else { return Vec::new() };
    if let Some(does) = why_forbidden(&function) {
        return vec![Effect::refused(does)];
    }
    if function.name == "set_config" {
        return settings::set_config(node);
    }
    let statement =
        node.ancestors().map(|outer| outer.kind()).filter(|&kind| ast::Stmt::can_cast(kind)).last();
    let now = match statement {
        Some(CREATE_TRIGGER | CREATE_POLICY | ALTER_POLICY) => return Vec::new(),
        Some(CREATE_TABLE | ALTER_TABLE | CREATE_VIEW | CREATE_INDEX | CREATE_DOMAIN | ALTER_DOMAIN) => false,
        _ => true,
    };
    vec![Effect::Calls { function, now }]
}

pub(super) fn field(node: &SyntaxNode) -> Vec<Effect> {
    let is_callee = node.parent().is_some_and(|outer| outer.kind() == CALL_EXPR);
    let Some(access) = ast::FieldExpr::cast(node.clone()).filter(|_| !is_callee) else { return Vec::new() };
    let Some(name) = access.field().map(|field| field.text().into_owned()) else { return Vec::new() };
    match why_forbidden(&Name { schema: None, name: name.clone() }) {
        Some(does) if matches!(access.base(), Some(ast::Expr::ParenExpr(_))) => vec![Effect::refused(does)],
        _ => vec![Effect::MayCall(name)],
    }
}

pub(super) fn is_harmless(function: &Name) -> bool {
    match function.schema.as_deref() {
        Some("auth") => listed("uid jwt role email", &function.name),
        Some("storage") => listed("foldername filename extension", &function.name),
        None | Some("pg_catalog" | "extensions" | "public") => listed(HARMLESS, &function.name),
        Some(_) => false,
    }
}

fn why_forbidden(function: &Name) -> Option<&'static str> {
    if function.is_in("net") || function.is_in("supabase_functions") || function.name == "http" {
        return Some(OUTSIDE_ACCESS);
    }
    if function.is_in("cron") {
        return Some(DYNAMIC_SQL);
    }
    let matches =
        |starts: &str| starts.split_ascii_whitespace().any(|start| function.name.starts_with(start));
    FORBIDDEN.iter().find(|(starts, _)| matches(starts)).map(|&(_, does)| does)
}
