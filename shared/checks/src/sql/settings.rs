//! `SET`, and `set_config`, which is the same thing spelled as a function.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode},
};

use super::{
    effect::Effect,
    name::{Name, child, listed, strings, words},
};

/// What dumps and careful migrations set.
const HARMLESS: &str = "application_name check_function_bodies client_min_messages datestyle \
    default_table_access_method default_tablespace default_text_search_config enable_seqscan extra_float_digits \
    idle_in_transaction_session_timeout intervalstyle jit lock_timeout maintenance_work_mem plan_cache_mode \
    row_security statement_timeout timezone transaction_timeout work_mem xmloption";

pub(super) fn set(node: &SyntaxNode) -> Vec<Effect> {
    let setting = child(node, CONFIG_PARAMETER_REF).and_then(|name| Name::of(&name));
    let mut values: Vec<_> = words(node, CONFIG_VALUE_NAME).into_iter().chain(strings(node)).collect();
    if node.descendants_with_tokens().any(|token| token.kind() == ON_KW) {
        values.push("on".into());
    }
    let name = setting.map(|name| name.schema.into_iter().chain([name.name]).collect::<Vec<_>>().join("."));
    assign(name, Some(values))
}

pub(super) fn set_schema(node: &SyntaxNode) -> Vec<Effect> {
    vec![Effect::SetsSearchPath(strings(node).collect())]
}

pub(super) fn set_config(call: &SyntaxNode) -> Vec<Effect> {
    let arguments = child(call, ARG_LIST).into_iter().flat_map(|list| list.children());
    let mut constants = arguments.map(|argument| ast::Literal::cast(argument.first_child()?)?.string_value());
    let (name, value) = (constants.next().flatten(), constants.next().flatten());
    let unquoted = |item: &str| item.trim().trim_matches('"').to_lowercase();
    assign(name, value.map(|list| list.split(',').map(unquoted).collect()))
}

/// A name or a value is `None` where it is computed.
fn assign(name: Option<String>, values: Option<Vec<String>>) -> Vec<Effect> {
    let Some(name) = name.map(|name| name.to_lowercase()) else {
        return vec![Effect::refused("changes a setting whose name is not written out")];
    };
    let is = |expected: &[&str]| {
        values.iter().flatten().any(|value| expected.contains(&value.to_lowercase().as_str()))
    };
    let is_harmless = match name.as_str() {
        "search_path" if values.is_some() => return Vec::from_iter(values.map(Effect::SetsSearchPath)),
        // Any other value of these two would make PostgreSQL read the text differently than we did.
        "standard_conforming_strings" => is(&["on"]),
        "client_encoding" => is(&["utf8", "utf-8"]),
        custom if custom.contains('.') => !custom.starts_with("shopwright."),
        other => listed(HARMLESS, other),
    };
    Vec::from_iter((!is_harmless).then(|| Effect::Refused(format!("changes the setting {name}"))))
}
