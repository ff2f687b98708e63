//! Changing, adding, moving or removing one section.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use shopwright_protocol::{Error, Result, Tree};

use super::{
    addresses,
    draft::{Draft, Origin, Outcome},
    sections::{self, content_text},
};
use crate::{
    routes,
    source::{
        literal::{self, Literal},
        page::{self, Position},
    },
    spec::{Kind, Problems, Section, name_of, read},
};

const CONTENT_FIELDS: [&str; 9] =
    ["tone", "eyebrow", "title", "text", "items", "links", "art", "image", "category"];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SectionChange {
    /// A file name in components/sections; a new id adds a section
    pub id: String,
    /// Section fields as in the spec; null clears one
    #[serde(default)]
    pub set: Map<String, Value>,
    /// A section id
    pub after: Option<String>,
    pub before: Option<String>,
    #[serde(default)]
    pub remove: bool,
    /// Lose hand edits to its markup, if the owner agreed
    #[serde(default)]
    pub overwrite: bool,
}

impl SectionChange {
    /// Whether this would put a review on the site that `is_given` does not vouch for.
    pub fn invents_reviews(&self, tree: &Tree, is_given: impl Fn(&str) -> bool) -> bool {
        let origin = Draft::open(tree).ok().and_then(|draft| draft.manifest.sections.get(&self.id).cloned());
        self.section(origin.as_ref()).is_ok_and(|mut section| section.drop_invented_reviews(is_given))
    }

    /// The fields to set, over the kind and layout that the section has.
    fn section(&self, origin: Option<&Origin>) -> Result<Section> {
        let mut fields = self.set.clone();
        fields.insert("id".into(), json!(self.id));
        if let Some(origin) = origin.filter(|_| !fields.contains_key("type")) {
            fields.entry("kind").or_insert(json!(origin.kind));
        }
        let mut section: Section = read("set", fields.into())?;
        let same_kind = origin.filter(|origin| origin.kind == section.kind);
        section.layout = section.layout.or(same_kind.map(|origin| origin.layout.clone()));
        Ok(section)
    }

    fn position(&self) -> Option<(Position<'_>, &str)> {
        let after = self.after.as_deref().map(|other| (Position::After(other), other));
        after.or(self.before.as_deref().map(|other| (Position::Before(other), other)))
    }
}

pub fn modify_section(tree: &Tree, change: &SectionChange) -> Result<Outcome> {
    let mut draft = Draft::open(tree)?;
    let id = change.id.as_str();
    if matches!(id, "header" | "footer") {
        return Err(Error::invalid("not_a_section", format_args!("The {id} is not a section")).hint(format_args!(
            "update_store_design changes its layout, its links are in lib/site.ts, and its markup is components/site-{id}.tsx."
        )));
    }
    let path = sections::file(id);
    if change.overwrite {
        draft.overwrite.push(path.clone());
    }
    let exists = draft.tree.text(&path).is_some_and(|source| source.contains(&page::component(id)));
    let is_new =
        !exists && !change.remove && change.set.keys().any(|field| field == "kind" || field == "type");
    if !exists && !is_new {
        return Err(unknown(&draft, id));
    }

    if change.remove {
        take_off_pages(&mut draft, id, None)?;
        draft.retire_section(id);
        return draft.finish();
    }
    if change.set.is_empty() && change.position().is_none() {
        return Err(Error::invalid("bad_section", "There is nothing to change")
            .hint("Give `set`, `after`, `before` or `remove`."));
    }
    if !change.set.is_empty() {
        write(&mut draft, change, is_new)?;
    }
    if is_new || change.position().is_some() {
        place(&mut draft, change)?;
    }
    draft.finish()
}

fn write(draft: &mut Draft, change: &SectionChange, is_new: bool) -> Result<()> {
    let (id, path) = (change.id.as_str(), sections::file(&change.id));
    let origin = draft.manifest.sections.get(id).filter(|_| !is_new).cloned();
    if draft.tree.contains(&path) && origin.is_none() {
        return Err(by_hand(format_args!("{path} was written by hand")));
    }
    let section = change.section(origin.as_ref())?;
    let mut problems = Problems::default();
    section.check_values("set", &mut problems);
    addresses::check(&draft.tree, section.addresses("set"), &mut problems);

    let cleared = change.set.iter().filter(|(_, value)| is_blank(value)).map(|(field, _)| field);
    let mut content: Map<_, _> = cleared
        .filter(|field| CONTENT_FIELDS.contains(&field.as_str()))
        .map(|field| (field.clone(), Value::Null))
        .collect();
    content.extend(sections::content(&section));
    match &origin {
        None => section.check_complete("set", &mut problems),
        Some(origin) => {
            let kind = name_of(origin.kind);
            problems.require(
                section.kind == origin.kind,
                "set.kind",
                format_args!("`{id}` is a {kind}; remove it and add another"),
            );
            for (field, is_needed) in
                [("title", origin.kind.needs_title()), ("items", origin.kind.needs_items())]
            {
                let is_lost = is_needed && content.get(field).is_some_and(Value::is_null);
                problems.require(!is_lost, format_args!("set.{field}"), format_args!("{kind} needs it"));
            }
        }
    }
    problems.finish()?;

    let source = match origin {
        None => sections::render(id, &section, &literal::print(&sections::content(&section).into()))?,
        Some(origin) => edited(draft, id, &origin, &section, &content)?,
    };
    let faults = sections::faults(&draft.tree, &path, &source);
    if !faults.is_empty() {
        return Err(Error::invalid("bad_section", faults.join("\n"))
            .hint("Nothing was changed. Mend this and send it again."));
    }
    note_replaced_copy(draft, &path, &content);
    draft.amend(&path, source);
    draft.record_section(id, &section)
}

/// The caller need not have read the file, so it may not know that the words it replaces are the owner's.
fn note_replaced_copy(draft: &mut Draft, path: &str, content: &Map<String, Value>) {
    let edited_by_hand = draft.tree.text(path).filter(|_| !draft.may_replace(path));
    let Some(old) = edited_by_hand.and_then(|source| Literal::find(source, "content")) else { return };
    let replaced = content.iter().filter_map(|(field, new)| {
        let old = old.describe(field).filter(|old| *old != format!("{new}"))?;
        Some(format!("{path} was edited by hand. Its {field} had been {old} (tell the owner)."))
    });
    let notes: Vec<_> = replaced.collect();
    draft.outcome.notes.extend(notes);
}

fn is_blank(value: &Value) -> bool {
    value.is_null()
        || value.as_str().is_some_and(|text| text.trim().is_empty())
        || value.as_array().is_some_and(Vec::is_empty)
}

/// The section's file with new copy, in a new layout if one was asked for. Copy that the owner
/// wrote is carried over as it stands.
fn edited(
    draft: &Draft,
    id: &str,
    origin: &Origin,
    section: &Section,
    content: &Map<String, Value>,
) -> Result<String> {
    let path = sections::file(id);
    let source = draft.source(&path)?;
    let no_content = || by_hand(format_args!("{path} no longer keeps its copy in a plain `content` object"));
    let with_copy = literal::set_all(&source, "content", content).ok_or_else(no_content)?;
    let has_new_markup =
        if section.kind == Kind::Custom { section.code.is_some() } else { section.layout() != origin.layout };
    if !has_new_markup {
        return Ok(with_copy);
    }

    let was = Section { kind: origin.kind, layout: Some(origin.layout.clone()), ..Section::default() };
    let untouched = sections::render(id, &was, content_text(&source).ok_or_else(no_content)?)?;
    if !draft.may_replace(&path) && !untouched.lines().eq(source.lines()) {
        return Err(Error::conflict(
            "edited_by_hand",
            format_args!("The markup in {path} was changed by hand, and a new layout would undo that"),
        )
        .hint("Change it with edit_file or, if the owner agrees to lose that edit, pass overwrite."));
    }
    sections::render(id, section, &content_text(&with_copy).ok_or_else(no_content)?.replace("\r\n", "\n"))
}

fn place(draft: &mut Draft, change: &SectionChange) -> Result<()> {
    let (file, position) = match change.position() {
        Some((position, other)) => {
            let user = draft.users_of(other).into_iter().next().filter(|_| other != change.id);
            (user.ok_or_else(|| unknown(draft, other))?, position)
        }
        None => (routes::page_file("/"), Position::Last),
    };
    take_off_pages(draft, &change.id, Some(&file))?;
    let source = draft.source(&file)?;
    let is_hero = |id: &str| draft.manifest.sections.get(id).is_some_and(|origin| origin.kind == Kind::Hero);
    let has_hero = draft
        .manifest
        .sections
        .keys()
        .any(|other| *other != change.id && is_hero(other) && page::imports(&source, other));
    if is_hero(&change.id) && has_hero {
        return Err(Error::invalid("bad_section", format_args!("{file} already has a hero"))
            .hint("Change that one, or add a story or cta."));
    }
    draft.amend(&file, page::place(&source, &change.id, position).ok_or_else(|| rearranged(&file))?);
    Ok(())
}

fn take_off_pages(draft: &mut Draft, id: &str, except: Option<&str>) -> Result<()> {
    for file in draft.users_of(id).iter().filter(|file| Some(file.as_str()) != except) {
        let without = page::remove(&draft.source(file)?, id).ok_or_else(|| rearranged(file))?;
        draft.amend(file, without);
    }
    Ok(())
}

fn unknown(draft: &Draft, id: &str) -> Error {
    let ids: Vec<_> = draft.manifest.sections.keys().map(String::as_str).collect();
    Error::not_found("no_such_section", format_args!("No page has a section `{id}`"))
        .hint(format_args!("Use one of: {}. To add one, give its `kind` in `set`.", ids.join(", ")))
}

fn rearranged(file: &str) -> Error {
    by_hand(format_args!("{file} no longer lists its sections one to a line"))
}

fn by_hand(what: std::fmt::Arguments<'_>) -> Error {
    Error::conflict("edited_by_hand", what).hint("Nothing was changed. Read that file and use edit_file.")
}
