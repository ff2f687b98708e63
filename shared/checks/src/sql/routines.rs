//! Functions, procedures, `DO` blocks and triggers: SQL inside strings.

use squawk_syntax::{
    SyntaxKind::*,
    SyntaxNode,
    ast::{self, AstNode},
    syntax_error::SyntaxError,
};

use super::{
    describe,
    effect::{Effect, Returns, Routine},
    name::{Name, child, contains, listed},
    parse, plpgsql, privacy, types,
};

const MAX_NESTED_BODIES: usize = 8;

pub(super) fn run_block(node: &SyntaxNode, depth: usize) -> Vec<Effect> {
    let body = ast::Do::cast(node.clone()).and_then(|block| block.plpgsql());
    match checked(body.as_ref().map(plpgsql::parse), depth) {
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
    let inline = node.children().find(|part| ast::RoutineBody::can_cast(part.kind()));
    let body = (plpgsql.as_ref().map(plpgsql::parse))
        .or_else(|| sql.map(|body| (body.syntax(), body.errors())))
        .or_else(|| inline.map(|body| (body, Vec::new())));
    checked(body, depth)
}

fn checked(body: Option<(SyntaxNode, Vec<SyntaxError>)>, depth: usize) -> Result<SyntaxNode, String> {
    let (body, errors) = body
        .ok_or("is written in a language that cannot be checked: use `language sql` or `language plpgsql`")?;
    if depth >= MAX_NESTED_BODIES || parse::is_too_deep(&body) {
        return Err(parse::TOO_DEEP.into());
    }
    match errors.first() {
        Some(error) => {
            Err(format!("has a body that does not parse: {}", error.message().trim_end_matches('.')))
        }
        None => Ok(body),
    }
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
