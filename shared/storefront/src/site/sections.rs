//! One file for each section: its copy as a `content` object, then the markup of its layout.

use serde_json::{Map, Value, json};
use shopwright_checks::code;
use shopwright_protocol::{Context, Result, Tree};

use super::{
    draft::{Draft, Origin},
    templates::template,
};
use crate::{
    catalog,
    source::{
        literal::{self, Literal},
        page,
    },
    spec::{Kind, Section, name_of},
};

/// What custom code may use with no import of its own.
const IN_SCOPE: [(&str, &str); 6] = [
    ("<Link", "import { Link } from \"@/components/ui/link\";\n"),
    ("<Art", "import { Art } from \"@/components/art\";\n"),
    ("<ButtonLink", "import { ButtonLink } from \"@/components/ui/button\";\n"),
    ("<Picture", "import { Picture } from \"@/components/ui/picture\";\n"),
    ("formatMoney(", "import { formatMoney } from \"@/lib/format\";\n"),
    ("{site.", "import { site } from \"@/lib/site\";\n"),
];

pub(super) fn file(id: &str) -> String {
    format!("components/sections/{id}.tsx")
}

/// The fields that go into `content`.
pub(super) fn content(section: &Section) -> Map<String, Value> {
    let Section { tone, eyebrow, title, text, items, links, art, image, category, .. } = section;
    let category = category.as_deref().map(catalog::slug);
    let all = json!({
        "tone": tone, "eyebrow": eyebrow, "title": title, "text": text, "items": items, "links": links,
        "art": art, "image": image, "category": category,
    });
    literal::without_blanks(all).as_object().cloned().unwrap_or_default()
}

/// A section's whole file, given the text of its `content` object.
pub(super) fn render(id: &str, section: &Section, content: &str) -> Result<String> {
    let name = match section.kind {
        Kind::Custom => "sections/custom".to_owned(),
        kind => format!("sections/{}/{}", name_of(kind), section.layout()),
    };
    let named = template(&name)?
        .replace("\"template\"", &format!("\"{id}\""))
        .replace("function Template(", &format!("function {}(", page::component(id)));
    // The copy and the code go in apart and last, so that neither is ever searched for a marker.
    let (head, tail) = named.split_once("{/* markup */}").unwrap_or((&named, ""));
    let code = section.code.as_deref().unwrap_or_default().trim();
    let imports: String =
        IN_SCOPE.iter().filter(|(used, _)| code.contains(used)).map(|(_, import)| *import).collect();
    let (before, after) = head.split_once("Content = {};").context("a template has no content")?;
    Ok(format!("{imports}{before}Content = {content};{after}{code}{tail}"))
}

/// The text of the `content` object in a section's file.
pub(super) fn content_text(source: &str) -> Option<&str> {
    Some(Literal::find(source, "content")?.text())
}

/// What the code rules have against `source` at `path`.
pub(super) fn faults(tree: &Tree, path: &str, source: &str) -> Vec<String> {
    let mut after = tree.clone();
    after.write(path, source);
    code::inspect(tree, &after, &[path]).iter().map(ToString::to_string).collect()
}

impl Draft {
    /// Writes a whole section. Returns false if its custom code breaks a rule, and it is left out.
    pub(super) fn put_section(&mut self, id: &str, section: &Section) -> Result<bool> {
        let path = file(id);
        let source = render(id, section, &literal::print(&content(section).into()))?;
        if section.kind == Kind::Custom {
            let faults = faults(&self.tree, &path, &source);
            if !faults.is_empty() {
                self.outcome.failed.extend(faults);
                return Ok(false);
            }
        }
        if self.put(&path, &source) {
            self.record_section(id, section)?;
        }
        Ok(true)
    }

    /// Remembers a section's layout, and says which of the given fields it has no place for.
    pub(super) fn record_section(&mut self, id: &str, section: &Section) -> Result<()> {
        let origin = Origin { kind: section.kind, layout: section.layout().to_owned() };
        self.manifest.sections.insert(id.to_owned(), origin);
        let markup = render(id, section, "{}")?;
        let is_shown = |field: &str| {
            let is_picture = matches!(field, "art" | "image");
            let whole: &[&str] = match field {
                "eyebrow" | "title" | "text" | "links" => &["Intro content"],
                _ if is_picture => &["of={content}", "\"pattern\", ...content"],
                _ => &[],
            };
            markup.contains(&format!("content.{field}")) || whole.iter().any(|used| markup.contains(used))
        };
        let unshown: Vec<_> = content(section).keys().filter(|field| !is_shown(field)).cloned().collect();
        if !unshown.is_empty() {
            self.note(format!("The layout of section `{id}` does not show its {}.", unshown.join(" or ")));
        }
        Ok(())
    }

    /// The files that import a section.
    pub(super) fn users_of(&self, id: &str) -> Vec<String> {
        let code = self.tree.under("app/").chain(self.tree.under("components/"));
        code.filter(|(path, source)| {
            *path != file(id) && source.text().is_some_and(|source| page::imports(source, id))
        })
        .map(|(path, _)| path.to_owned())
        .collect()
    }

    /// Deletes a section's file, unless it is still used or was changed by hand.
    pub(super) fn retire_section(&mut self, id: &str) {
        if self.users_of(id).is_empty() && self.retire(&file(id)) {
            self.manifest.sections.remove(id);
        }
    }
}
