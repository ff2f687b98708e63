//! Functions, procedures, `DO` blocks and triggers: SQL inside strings.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode},
    body::{Body, BodyLanguage},
};

use super::{
    describe,
    effect::{Effect, Returns, Routine},
    name::{Name, child, contains, listed},
    parse, privacy, types,
};

const MAX_NESTED_BODIES: usize = 8;

pub(super) fn run_block(node: &SyntaxNode, depth: usize) -> Vec<Effect> {
    let body = ast::Do::cast(node.clone()).and_then(|block| block.plpgsql());
    match checked(body, depth).unwrap_or_else(unreadable) {
        Ok(body) => describe::effects(&body, depth + 1),
        Err(refusal) => vec![Effect::Refused(refusal)],
    }
}

pub(super) fn define(node: &SyntaxNode, depth: usize) -> Vec<Effect> {
    let body = match body_of(node, depth) {
        Ok(body) => body,
        Err(refusal) => return vec![Effect::Refused(refusal)],
    };
    let Some(name) = Name::subject(node) else { return Vec::new() };
    // Its settings and its parameters' defaults take effect with its body.
    let parts = node.children().filter(|part| *part != body).chain([body.clone()]);
    let routine = Routine {
        name: name.clone(),
        effects: parts.flat_map(|part| describe::effects(&part, depth + 1)).collect(),
        access: privacy::access(&body),
        definer: contains(node, SECURITY_DEFINER_FUNC_OPTION),
        returns: returns(node),
    };
    vec![Effect::Alters(name), Effect::DefinesRoutine(routine)]
}

pub(super) fn trigger(node: &SyntaxNode) -> Vec<Effect> {
    let function = child(node, CALL_EXPR).and_then(|call| Name::called_by(&call));
    Vec::from_iter(
        Name::subject(node).zip(function).map(|(table, function)| Effect::AddsTrigger { table, function }),
    )
}

fn body_of(node: &SyntaxNode, depth: usize) -> Result<SyntaxNode, String> {
    let (plpgsql, sql) = match ast::Stmt::cast(node.clone()) {
        Some(ast::Stmt::CreateFunction(function)) => (function.plpgsql(), function.sql_body()),
        Some(ast::Stmt::CreateProcedure(procedure)) => (procedure.plpgsql(), procedure.sql_body()),
        _ => (None, None),
    };
    let inline = || node.children().find(|part| ast::RoutineBody::can_cast(part.kind())).map(Ok);
    checked(plpgsql, depth).or_else(|| checked(sql, depth)).or_else(inline).unwrap_or_else(unreadable)
}

fn checked<T: BodyLanguage>(body: Option<Body<T>>, depth: usize) -> Option<Result<SyntaxNode, String>> {
    let body = body?;
    if depth >= MAX_NESTED_BODIES || parse::is_too_deep(&body.syntax()) {
        return Some(Err("is nested too deeply to check".into()));
    }
    Some(match body.errors().first() {
        Some(error) => {
            Err(format!("has a body that does not parse: {}", error.message().trim_end_matches('.')))
        }
        None => Ok(body.syntax()),
    })
}

fn unreadable() -> Result<SyntaxNode, String> {
    Err("is written in a language that cannot be checked: use `language sql` or `language plpgsql`".into())
}

fn returns(node: &SyntaxNode) -> Returns {
    let kind =
        child(node, RET_TYPE).and_then(|clause| clause.first_child()).map(|kind| types::spelling(&kind));
    let has_output = contains(node, PARAM_OUT) || contains(node, PARAM_IN_OUT);
    match kind.as_deref() {
        Some("trigger" | "event_trigger") => Returns::Trigger,
        Some(kind) if listed("void boolean bool smallint int integer bigint numeric", kind) => {
            Returns::Little
        }
        None if !has_output => Returns::Little,
        _ => Returns::Data,
    }
}
