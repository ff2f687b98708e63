//! PL/pgSQL bodies, including two forms that the parser does not know.
//!
//! PostgreSQL cuts `into variable` out of a statement before it parses the rest as SQL, and ignores a repeated
//! `declare`. We do the same.

use squawk_syntax::{
    SyntaxKind::*, SyntaxNode, SyntaxToken, ast, body::BodyLanguage, plpgsql::Plpgsql,
    syntax_error::SyntaxError,
};

pub(super) fn parse(body: &Plpgsql) -> (SyntaxNode, Vec<SyntaxError>) {
    let tokens = body.syntax().descendants_with_tokens().filter_map(|part| part.into_token());
    let tokens: Vec<_> = tokens.filter(|token| !token.kind().is_trivia()).collect();
    let mut text = body.text().to_owned();
    for (index, token) in tokens.iter().enumerate() {
        let is_understood = token
            .parent()
            .is_some_and(|outer| matches!(outer.kind(), PLPGSQL_INTO_CLAUSE | PLPGSQL_DECLARE_SECTION));
        let names_a_table = index > 0 && matches!(tokens[index - 1].kind(), INSERT_KW | MERGE_KW);
        let length = match token.kind() {
            INTO_KW if !is_understood && !names_a_table => into_clause_length(&tokens[index..]),
            DECLARE_KW if token.parent_ancestors().any(|outer| outer.kind() == PLPGSQL_DECLARE_SECTION) => {
                usize::from(!is_understood)
            }
            _ => 0,
        };
        for cut in tokens[index..].iter().take(length) {
            text.replace_range(
                std::ops::Range::<usize>::from(cut.text_range()),
                &" ".repeat(cut.text().len()),
            );
        }
    }
    let (tree, errors) = ast::Plpgsql::parse_text(&text);
    (SyntaxNode::new_root(tree), errors)
}

/// The number of tokens in `into [strict] name, record.field, …`.
fn into_clause_length(tokens: &[SyntaxToken]) -> usize {
    let is_strict = tokens.get(1).is_some_and(|token| token.text().eq_ignore_ascii_case("strict"));
    let mut length = 2 + usize::from(is_strict);
    while tokens.get(length).is_some_and(|token| matches!(token.kind(), COMMA | DOT)) {
        length += 2;
    }
    length
}
