//! A page's file: its metadata, and its sections in order, each on a line of its own.

use std::ops::Range;

use serde_json::Value;

use super::{literal, splice};

/// "our-story" is `OurStorySection`.
pub(crate) fn component(id: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    id.split('-').map(capitalised).chain(["Section".to_owned()]).collect()
}

fn import(id: &str) -> String {
    format!("import {{ {} }} from \"@/components/sections/{id}\";\n", component(id))
}

pub(crate) fn metadata(info: &Value) -> String {
    format!("export const metadata = pageMetadata({});\n", literal::print(info))
}

pub(crate) fn new(info: &Value, ids: &[String], is_home: bool) -> String {
    let mut imports: Vec<String> = ids.iter().map(|id| import(id)).collect();
    let mut tags: Vec<String> = ids.iter().map(|id| format!("      <{} />\n", component(id))).collect();
    if is_home {
        imports.insert(0, "import { Organization } from \"@/components/organization\";\n".into());
        tags.push("      <Organization />\n".into());
    }
    format!(
        "{}import {{ pageMetadata }} from \"@/lib/seo\";\n\n{}\n\
         export default function Page() {{\n  return (\n    <>\n{}    </>\n  );\n}}\n",
        imports.concat(),
        metadata(info),
        tags.concat(),
    )
}

/// Gives metadata to a page that has none. `None` if it has no default export to put it before.
pub(crate) fn with_metadata(source: &str, info: &Value) -> Option<String> {
    let (export, _) = lines(source).find(|(_, line)| line.starts_with("export default"))?;
    // A comment above the export belongs to it.
    let code_before = lines(&source[..export.start]).filter(|(_, line)| !line.starts_with(['/', '*'])).last();
    let at = code_before.map_or(0, |(range, _)| range.end);
    let source = splice(source, at..at, &format!("{}\n", metadata(info)));
    Some(with_import(&source, "import { pageMetadata } from \"@/lib/seo\";\n"))
}

pub(crate) fn imports(source: &str, id: &str) -> bool {
    ['"', '\''].iter().any(|quote| source.contains(&format!("/{id}{quote}")))
        && source.contains(&component(id))
}

/// Where a section goes on its page.
#[derive(Clone, Copy)]
pub(crate) enum Position<'a> {
    Before(&'a str),
    After(&'a str),
    Last,
}

/// Adds the section or moves it. `None` if the page no longer lists its sections plainly.
pub(crate) fn place(source: &str, id: &str, position: Position<'_>) -> Option<String> {
    let source = if imports(source, id) {
        splice(source, tag_line(source, id)?, "")
    } else {
        with_import(source, &import(id))
    };
    let neighbour = match position {
        Position::Before(other) | Position::After(other) => tag_line(&source, other)?,
        Position::Last => {
            lines(&source)
                .filter(|(_, line)| tag(line).is_some_and(|name| name.ends_with("Section")))
                .last()?
                .0
        }
    };
    let indent: String = source[neighbour.clone()].chars().take_while(|c| matches!(c, ' ' | '\t')).collect();
    let at = if matches!(position, Position::Before(_)) { neighbour.start } else { neighbour.end };
    Some(splice(&source, at..at, &format!("{indent}<{} />\n", component(id))))
}

/// `None` if the section is used in any other way than it was written.
pub(crate) fn remove(source: &str, id: &str) -> Option<String> {
    let source = splice(source, tag_line(source, id)?, "");
    let (import, _) = lines(&source)
        .find(|(_, line)| line.starts_with("import") && !line.contains(',') && imports(line, id))?;
    let source = splice(&source, import, "");
    (!source.contains(&format!("<{}", component(id)))).then_some(source)
}

fn with_import(source: &str, import: &str) -> String {
    let is_import = |line: &str| line.starts_with("import ") && line.contains(['"', '\'']);
    let last_section =
        lines(source).filter(|(_, line)| is_import(line) && line.contains("/sections/")).last();
    let neighbour = last_section
        .or_else(|| lines(source).find(|(_, line)| is_import(line) || line.contains("use client")));
    let at = neighbour.map_or(0, |(range, _)| range.end);
    splice(source, at..at, import)
}

fn tag_line(source: &str, id: &str) -> Option<Range<usize>> {
    let component = component(id);
    lines(source).find(|(_, line)| tag(line) == Some(&component)).map(|(range, _)| range)
}

fn tag(line: &str) -> Option<&str> {
    Some(line.strip_prefix('<')?.strip_suffix("/>")?.trim_end())
}

/// Each line's place, its ending included, and its trimmed text.
fn lines(source: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    source.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line.trim()))
    })
}
