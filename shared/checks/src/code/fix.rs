//! Mechanical fixes: those with one right answer, which would otherwise cost the model a turn.

use std::ops::Range;

use shopwright_protocol::Tree;

use super::{Source, error_boundary, file_stem, outline::Outline, palette};

const CLIENT_HOOKS: &[&str] = &[
    "useActionState",
    "useContext",
    "useEffect",
    "useFormStatus",
    "useLayoutEffect",
    "useOptimistic",
    "useParams",
    "usePathname",
    "useReducer",
    "useRef",
    "useRouter",
    "useSearchParams",
    "useState",
    "useSyncExternalStore",
    "useTransition",
];
const SERVER_EXPORTS: &[&str] =
    &["dynamic", "generateMetadata", "generateStaticParams", "metadata", "revalidate", "viewport"];
const SERVER_MODULES: &[&str] = &["next/cache", "next/headers", "server-only"];

type Edit = (Range<usize>, String);

/// `text` with every mechanical fix made, or `None` if there is none to make.
pub fn fix(path: &str, text: &str, tree: &Tree) -> Option<String> {
    let source = Source::read(path, without_fence(path, text).unwrap_or(text));
    let mut edits = Vec::new();
    if let Some(outline) = &source.outline {
        edits.extend(client_directive(&source, outline, tree));
        edits.extend(react_attribute_names(&source, outline));
    }
    if tree.is_on_scaffold() {
        edits.extend(token_classes(&source, tree));
    }
    edits.sort_by_key(|(range, _)| range.start);
    let mut fixed = source.text.to_owned();
    for (range, replacement) in edits.into_iter().rev() {
        fixed.replace_range(range, &replacement);
    }
    (fixed != text).then_some(fixed)
}

/// The code inside a Markdown fence that wraps a whole source file.
fn without_fence<'a>(path: &str, text: &'a str) -> Option<&'a str> {
    let is_code = super::outline::is_script(path) || path.ends_with(".css") || path.ends_with(".json");
    let (_language, code) = text.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?;
    is_code.then_some(code)
}

/// Puts `"use client"` first in a component that cannot run without it, unless the file also needs the
/// server: that one must be split in two, which is the model's to do.
fn client_directive(source: &Source, outline: &Outline, tree: &Tree) -> Vec<Edit> {
    let needs_client = error_boundary::is_app_router_boundary(source.path)
        || outline.has_inline_event_handler
        || !outline.late_use_client.is_empty()
        || outline.calls.iter().any(|name| CLIENT_HOOKS.contains(&name.as_str()));
    let needs_server = outline.has_async_component
        || outline.has_inline_server_action
        || outline.exports.iter().any(|name| SERVER_EXPORTS.contains(&name.as_str()))
        || outline.imports.iter().any(|import| SERVER_MODULES.contains(&import.specifier.as_str()));
    let is_component = matches!(source.extension(), "tsx" | "jsx") && outline.errors.is_empty();
    if !is_component
        || !needs_client
        || needs_server
        || outline.has_directive("use client")
        || !is_under_app_router(source.path, tree)
    {
        return Vec::new();
    }
    let newline = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
    let start = source.text.len() - source.text.trim_start_matches('\u{feff}').len();
    let late = outline.late_use_client.iter().map(|range| (range.clone(), String::new()));
    [(start..start, format!("\"use client\";{newline}{newline}"))].into_iter().chain(late).collect()
}

fn is_under_app_router(path: &str, tree: &Tree) -> bool {
    let is_in = |path: &str, folder| path.split('/').any(|part| part == folder);
    (is_in(path, "app") || !is_in(path, "pages"))
        && tree.paths().any(|other| file_stem(other) == "layout" && is_in(other, "app"))
}

fn react_attribute_names(source: &Source, outline: &Outline) -> Vec<Edit> {
    let rename = |range: &Range<usize>| {
        let name = match &source.text[range.clone()] {
            "class" => "className",
            "for" => "htmlFor",
            "tabindex" => "tabIndex",
            "autocomplete" => "autoComplete",
            _ => return None,
        };
        Some((range.clone(), name.to_owned()))
    };
    outline.html_attributes.iter().filter_map(rename).collect()
}

/// All or none: a token beside a stock colour that stays, such as grey text on a fixed yellow, may be unreadable.
fn token_classes(source: &Source, tree: &Tree) -> Vec<Edit> {
    if ["bg-white", "bg-black", "text-white", "text-black"].iter().any(|fixed| source.text.contains(fixed)) {
        return Vec::new();
    }
    let colours = palette::stock_colours(source, tree);
    let edits = colours.iter().map(|colour| Some((colour.range.clone(), colour.token_class()?)));
    edits.collect::<Option<_>>().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(path: &str, text: &str) -> Option<String> {
        let tree = Tree::from([("shopwright.json", "{}"), ("app/layout.tsx", "")]);
        let once = fix(path, text, &tree)?;
        assert_eq!(fix(path, &once, &tree), None, "a second pass has nothing to do");
        Some(once)
    }

    #[test]
    fn adds_a_missing_directive() {
        for (path, text) in [
            ("components/a.tsx", "export function A() { const [n] = useState(0); return n; }"),
            ("components/a.tsx", "export const A = () => <a onClick={async () => go()} />;"),
            ("app/error.tsx", "export default function Failed() { return <p />; }"),
        ] {
            assert_eq!(fixed(path, text).unwrap(), format!("\"use client\";\n\n{text}"));
        }
        assert_eq!(
            fixed("app/page.tsx", "import a from 'a';\r\n'use client';").unwrap(),
            "\"use client\";\r\n\r\nimport a from 'a';\r\n"
        );
    }

    #[test]
    fn leaves_a_file_that_also_needs_the_server() {
        for server in [
            "export const metadata = {};",
            "export default async function Page() {}",
            "const Page = async () => null;",
            "import { cookies } from 'next/headers';",
            "async function save() { 'use server'; }",
        ] {
            assert_eq!(fixed("app/page.tsx", &format!("{server} function A() {{ useState(); }}")), None);
        }
        assert_eq!(fixed("pages/index.tsx", "function A() { useState(); }"), None);
    }

    #[test]
    fn mends_html_habits_fences_and_plain_colours() {
        let text = "```tsx\n<label for='a' class='hover:text-gray-900 border-gray-200'><For for='b' /></label>\n```\n";
        assert_eq!(
            fixed("a.tsx", text).unwrap(),
            "<label htmlFor='a' className='hover:text-foreground border-border'><For for='b' /></label>\n"
        );
        assert_eq!(fixed("a.md", "```\ncode\n```"), None);
    }

    #[test]
    fn does_not_guess_at_a_brand_colour() {
        assert_eq!(fixed("a.tsx", "<a className='bg-yellow-300 text-gray-900' />"), None);
    }
}
