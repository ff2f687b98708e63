//! Parsing within limits, so that no input can exhaust the stack or keep us busy.

use std::thread;

use squawk_lexer::{TokenKind, tokenize};
use squawk_syntax::{SourceFile, SyntaxKind, SyntaxNode, ast::AstNode};

use super::{Reason, Statement, Verdict, name::strings};

const MAX_BYTES: usize = 100 * 1024;
pub(super) const TOO_DEEP: &str = "is nested too deeply to check";
const MAX_BRACKETS: usize = 100;
const MAX_CHAINED_TOKENS: usize = 1500;
const MAX_TREE_DEPTH: usize = 1000;
/// The parser recurses as deep as its input nests. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 512 << 20;

/// Runs work that parses. `None` if the parser gave up.
pub(super) fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()?.join().ok()
    })
}

pub(super) fn statements(sql: &str) -> Result<Vec<(Statement, SyntaxNode)>, Reason> {
    if sql.len() > MAX_BYTES {
        return Err(refusal(sql, 0, "starts a migration of more than 100 KB: split it into several"));
    }
    if let Some(offset) = sql.find('\0') {
        return Err(refusal(sql, offset, "holds a NUL character: save the file as UTF-8"));
    }
    if let Some(offset) = tangle(sql) {
        return Err(refusal(sql, offset, TOO_DEEP));
    }
    let parsed = SourceFile::parse(sql);
    if is_too_deep(&parsed.syntax_node()) {
        return Err(refusal(sql, 0, TOO_DEEP));
    }
    if let Some(error) = parsed.errors().first() {
        let does = format!("does not parse: {}", error.message().trim_end_matches('.'));
        return Err(refusal(sql, error.range().start().into(), does));
    }
    let (mut line, mut counted) = (1, 0);
    let located = |node: SyntaxNode| {
        let start = usize::from(node.text_range().start());
        line += sql[counted..start].matches('\n').count();
        counted = start;
        (Statement { line, text: node.to_string() }, node)
    };
    Ok(parsed.tree().syntax().children().map(located).collect())
}

/// Whether a tree is too deep to walk, or holds a body that is too deep to parse.
pub(super) fn is_too_deep(root: &SyntaxNode) -> bool {
    let mut level = vec![root.clone()];
    for _ in 0..MAX_TREE_DEPTH {
        level = level.iter().flat_map(SyntaxNode::children).collect();
    }
    let bodies =
        root.descendants().filter(|part| matches!(part.kind(), SyntaxKind::DO | SyntaxKind::AS_DEFINITION));
    !level.is_empty() || bodies.flat_map(|body| strings(&body)).any(|body| tangle(&body).is_some())
}

/// A refusal of text that has no statements to name, which names the line instead.
pub(super) fn refusal(sql: &str, offset: usize, does: impl Into<String>) -> Reason {
    let before = &sql[..sql.floor_char_boundary(offset.min(sql.trim_end().len()))];
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let text = sql[start..].lines().next().unwrap_or_default().replace('\0', "");
    let statement = Statement { line: before.matches('\n').count() + 1, text };
    Reason { verdict: Verdict::Refuse, statement, does: does.into() }
}

/// Where brackets or a chain of operators go too deep. The parser's time grows with the square of their depth.
fn tangle(sql: &str) -> Option<usize> {
    // For each open bracket, the tokens of the list item that it is in.
    let mut outer = Vec::new();
    let (mut tokens, mut offset) = (0, 0);
    for token in tokenize(sql) {
        match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {}
            TokenKind::OpenParen | TokenKind::OpenBracket => outer.push(tokens),
            TokenKind::CloseParen | TokenKind::CloseBracket => tokens = outer.pop().unwrap_or_default() + 1,
            TokenKind::Comma | TokenKind::Semi => tokens = outer.last().copied().unwrap_or_default(),
            _ => tokens += 1,
        }
        if outer.len() > MAX_BRACKETS || tokens > MAX_CHAINED_TOKENS {
            return Some(offset);
        }
        offset += token.len as usize;
    }
    None
}
