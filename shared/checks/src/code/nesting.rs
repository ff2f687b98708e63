//! The TypeScript parser recurses without a limit, so it runs on a stack sized for the worst that a file could hold.

use std::thread;

const MAX_BRACKET_DEPTH: usize = 200;
/// Only the part of a stack that is used takes memory.
const STACK_PER_TOKEN: usize = 6 << 10;
const STACK_BASE: usize = 1 << 20;
/// A file with more is generated data, and is left to the build.
const MAX_TOKENS: usize = 100_000;

/// What `parse` makes of `text`. `None`, without calling it, if `text` is too large or nested too deeply.
pub fn parse_safely<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Option<T> {
    let tokens = tokens_that_may_nest(text);
    if tokens > MAX_TOKENS || first_bracket_too_deep(text).is_some() {
        return None;
    }
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(STACK_BASE + tokens * STACK_PER_TOKEN);
        parser.spawn_scoped(scope, parse).ok()?.join().ok()
    })
}

pub(super) fn first_bracket_too_deep(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_BRACKET_DEPTH
    })
}

/// An upper bound on nesting that needs no lexer: each level opens with a word or a sign.
fn tokens_that_may_nest(text: &str) -> usize {
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1).count();
    let signs = text.bytes().filter(|byte| byte.is_ascii_punctuation() && !b")]},;\"'".contains(byte));
    words + signs.count()
}
