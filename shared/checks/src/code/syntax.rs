//! Scripts and JSON must parse, and a style sheet must close what it opens.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Fault, Rule, Source, file_name, jsonc, pattern};

const EXCERPT_RADIUS: usize = 60;

pub(super) fn check(source: &Source) -> Vec<Fault> {
    let fault = |(offset, problem): (usize, String)| {
        let excerpt = excerpt(source.text, offset);
        let place =
            if excerpt.is_empty() { "at the end of the file".into() } else { format!("at `{excerpt}`") };
        let message = format!(
            "Syntax error {place}: {}. Correct it, and leave the file complete.",
            problem.trim_end_matches(['.', '?'])
        );
        Fault { rule: Rule::Syntax, offset, evidence: problem, message }
    };
    match (&source.outline, source.extension()) {
        (Some(outline), _) => {
            outline.errors.iter().map(|error| fault((error.offset, error.message.clone()))).collect()
        }
        (None, "json" | "jsonc" | "webmanifest") => json_error(source).map(fault).into_iter().collect(),
        (None, "css") => css_error(source.text).map(fault).into_iter().collect(),
        (None, _) => Vec::new(),
    }
}

/// The line around `offset`. It is masked before it is cut, since half a key is not recognised.
fn excerpt(text: &str, offset: usize) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let end = before.len() + after.find('\n').unwrap_or(after.len());
    let line = crate::secrets::mask(&text[start..end]);
    let column = before.len() - start;
    let from = line.floor_char_boundary(column.saturating_sub(EXCERPT_RADIUS));
    line[from..line.floor_char_boundary(column + EXCERPT_RADIUS)].trim().to_owned()
}

fn json_error(source: &Source) -> Option<(usize, String)> {
    let name = file_name(source.path);
    let may_have_comments = name.starts_with('.')
        || name.ends_with(".jsonc")
        || ["tsconfig", "jsconfig", "turbo.", "deno."].iter().any(|prefix| name.starts_with(prefix))
        || [".vscode/", ".devcontainer/"].iter().any(|folder| source.path.contains(folder));
    let parsed = if may_have_comments {
        jsonc::parse(source.text)
    } else {
        serde_json::from_str::<Value>(source.text.trim_start_matches('\u{feff}'))
    };
    let error = parsed.err()?;
    let lines_before = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let problem = error.to_string();
    Some((offset, problem.split(" at line ").next()?.to_owned()))
}

/// Brackets, and the comments, strings, escapes and bare addresses in which a bracket is only text.
static CSS_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)/\*.*?\*/|/\*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\\.|url\([^"'()]*\)|[{}()\[\]"']"#)
});

fn css_error(text: &str) -> Option<(usize, String)> {
    let mut open = Vec::new();
    for token in CSS_TOKEN.find_iter(text) {
        let unclosed = |start, opener: &str| Some((start, format!("this `{opener}` is never closed")));
        match token.as_str() {
            "{" | "(" | "[" => open.push(token),
            opener @ ("/*" | "\"" | "'") => return unclosed(token.start(), opener),
            closer @ ("}" | ")" | "]") => match open.pop() {
                Some(opener) if matches!((opener.as_str(), closer), ("{", "}") | ("(", ")") | ("[", "]")) => {
                }
                Some(opener) => return unclosed(opener.start(), opener.as_str()),
                None => return Some((token.start(), format!("this `{closer}` closes nothing"))),
            },
            _ => {}
        }
    }
    open.pop().map(|opener| (opener.start(), format!("this `{}` is never closed", opener.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{code::tests::found, secrets::tests::fake};

    #[test]
    fn names_the_line_of_the_fault() {
        for (path, text, line) in [
            ("page.tsx", "export default function Page() {\n  return <div><p>Hi</div>;\n}", 2),
            ("a.ts", "const a = 1;\nconst b = 2;\nconst a = 3;", 3),
            ("a.js", "const a: number = 1;", 1),
            ("package.json", "{\n  \"name\": \"a\",\n}", 3),
            ("tsconfig.json", "/* two\nlines */ {\n  \"a\": 1\n  \"b\": 2 }", 4),
            ("a.css", "a { color: red }\n.b { color: blue;\n.c { top: 0 }", 2),
            ("a.css", "a { top: 0 }\n}", 2),
            ("a.css", "a { top: 0 }\n/* cut", 2),
        ] {
            let findings = found(Rule::Syntax, path, text);
            assert!(findings[0].starts_with(&format!("{path}:{line}: Syntax error")), "{findings:?}");
        }
    }

    #[test]
    fn takes_what_next_takes() {
        for (path, text) in [
            ("page.js", "export default () => <p>Don't :(</p>;"),
            ("page.tsx", "\u{feff}export default <T,>(a: T) => <p>{a satisfies T}</p>;\r\n"),
            ("a.ts", "export function f(a: string): void;\nexport function f(a: unknown) { <string>a; }"),
            ("a.ts", "const data = await load();\nexport type A = 1; export const A = data;"),
            ("env.d.ts", "declare module '*.svg' { const url: string; export default url; }"),
            ("next.config.cjs", "module.exports = {};"),
            ("tsconfig.json", "{ // note\n \"paths\": { \"@/*\": [\"./*\"], }, /* x */ \"a\": \"**/*.ts\" }"),
            ("a.css", ".a\\[1\\]::after { content: '}'; /* it's { */ mask: url(//x.test/{a) }"),
        ] {
            assert_eq!(found(Rule::Syntax, path, text), [""; 0]);
        }
    }

    #[test]
    fn deep_nesting_is_refused_in_every_form() {
        let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(3_000), close.repeat(3_000));
        for text in [
            nested("(", ")"),
            nested("(')',", ")"),
            nested("[/*]*/", "]"),
            nested("{/*}*/", "}"),
            nested("<a>", "</a>"),
            nested("<>", "</>"),
            nested("!", ""),
            nested("new ", ""),
            nested("a=>", ""),
            nested("a=", ""),
            nested("a?b:", ""),
            nested("", ".a"),
            nested("", "+1"),
            nested("do ", ";while(1)"),
            format!("type A = {}", nested("B<", ">")),
            format!("type A = {}", nested("[/*]*/", "]")),
        ] {
            let findings = found(Rule::Syntax, "a.tsx", &text);
            assert!(findings[0].contains("nested too deeply"), "{findings:?}");
        }
        assert!(found(Rule::Syntax, "a.json", &nested("[", "]"))[0].contains("recursion limit"));
    }

    #[test]
    fn an_excerpt_holds_no_part_of_a_key() {
        let findings = found(Rule::Syntax, "a.ts", &format!("pay('{}' 1)", fake("sk_live_", 99)));
        assert!(!findings[0].contains(&fake("", 8)), "{findings:?}");
    }
}
