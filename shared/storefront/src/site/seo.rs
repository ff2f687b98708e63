//! Titles, descriptions, link previews, hreflang and the sitemap.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::{Result, Tree};

use super::{
    addresses,
    draft::{Draft, Outcome},
};
use crate::{
    routes, scaffold,
    source::{
        literal::{self, Literal, without_blanks},
        page,
    },
    spec::{Locale, Problems, SiteType},
};

pub(super) const SHARE_CARD: &str = "app/share.png/route.tsx";
/// Each with the fixed file that does the same job, which the owner may have put in its place.
const FILES: [(&str, &str); 2] = [("app/sitemap.ts", "sitemap.xml"), ("app/robots.ts", "robots.txt")];
/// About where search results cut them off, in characters.
const MAX_TITLE: usize = 65;
const MAX_DESCRIPTION: usize = 160;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SeoChange {
    pages: Vec<PageSeo>,
    /// Language tag to that version's home URL
    translations: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PageSeo {
    path: String,
    title: Option<String>,
    description: Option<String>,
    image: Option<String>,
}

/// Applies `change`, fills the gaps that need no words, and notes those that do.
pub fn optimize_seo(tree: &Tree, change: &SeoChange) -> Result<Outcome> {
    let mut draft = Draft::open(tree)?;
    let pages: BTreeMap<String, String> =
        routes::public_pages(tree).map(|(file, path)| (path, file.to_owned())).collect();
    check(tree, change, &pages)?;

    for (path, fixed) in FILES {
        let is_covered = [path.to_owned(), format!("app/{fixed}"), format!("public/{fixed}")]
            .iter()
            .any(|path| tree.contains(path));
        if let Some(text) = scaffold().text(path).filter(|_| !is_covered) {
            draft.tree.write(path, text);
        }
    }
    if draft.site_value("shareImage").is_none_or(|image| image == "/share.png") {
        draft.put_share_card()?;
        draft.offer_site_value("shareImage", &json!("/share.png"))?;
    }
    if !change.translations.is_empty() {
        let mut translations =
            draft.site_value("translations").and_then(|known| known.as_object().cloned()).unwrap_or_default();
        translations
            .extend(change.translations.iter().map(|(tag, url)| (Locale::new(tag, None).tag, json!(url))));
        draft.set_site_value("translations", &translations.into())?;
    }
    for (path, file) in &pages {
        describe_page(&mut draft, path, file, change.pages.iter().find(|page| page.path == *path))?;
    }
    draft.list_pages()?;
    draft.finish()
}

fn check(tree: &Tree, change: &SeoChange, pages: &BTreeMap<String, String>) -> Result<()> {
    let mut problems = Problems::default();
    let known = pages.keys().map(String::as_str).collect::<Vec<_>>().join(" ");
    for (index, page) in change.pages.iter().enumerate() {
        let field = format!("pages[{index}]");
        problems.require(
            pages.contains_key(&page.path),
            format_args!("{field}.path"),
            format_args!("use one of {known} (products and posts take theirs from the catalog)"),
        );
        addresses::check(
            tree,
            page.image.as_deref().map(|image| (format!("{field}.image"), image)),
            &mut problems,
        );
    }
    for (tag, url) in &change.translations {
        let is_valid = Locale::new(tag, None).is_well_formed() && addresses::is_web_address(url);
        problems.require(
            is_valid,
            format_args!("translations.{tag}"),
            "give a language tag and a full URL, such as \"fr\": \"https://example.fr\"",
        );
    }
    problems.finish()
}

fn describe_page(draft: &mut Draft, path: &str, file: &str, given: Option<&PageSeo>) -> Result<()> {
    let source = draft.source(file)?;
    let wanted = given
        .map(|page| json!({ "title": page.title, "description": page.description, "image": page.image }));
    let mut wanted =
        wanted.map(without_blanks).and_then(|wanted| wanted.as_object().cloned()).unwrap_or_default();
    let has_metadata = source.contains("const metadata") || source.contains("generateMetadata");
    // A page whose metadata depends on the request keeps the fixed part in `seo`.
    let constant = if source.contains("generateMetadata") { "seo" } else { "metadata" };

    let edited = match Literal::find(&source, constant) {
        Some(metadata) if constant == "seo" || metadata.is_argument || !wanted.contains_key("image") => {
            literal::set_all(&source, constant, &wanted)
        }
        None if !has_metadata && !source.contains("use client") => {
            wanted.entry("title").or_insert_with(|| json!(title_from(path).unwrap_or(draft.profile().name)));
            wanted.insert("path".into(), json!(path));
            page::with_metadata(&source, &wanted.into())
        }
        _ if has_metadata && wanted.is_empty() => return Ok(()),
        _ => None,
    };
    let Some(edited) = edited else {
        draft.outcome.failed.push(format!("{file}: its metadata cannot be set from here; use edit_file"));
        return Ok(());
    };
    let values = Literal::find(&edited, constant).map(|metadata| metadata.values()).unwrap_or_default();
    for (field, limit) in [("title", MAX_TITLE), ("description", MAX_DESCRIPTION)] {
        if values.get(field).and_then(Value::as_str).is_some_and(|text| text.chars().count() > limit) {
            draft.note(format!("Search results will cut the {field} of {path} at about {limit} characters."));
        }
    }
    draft.amend(file, edited);
    Ok(())
}

/// "/size-guide" is "Size guide".
fn title_from(path: &str) -> Option<String> {
    let mut letters = path.rsplit('/').next()?.chars().map(|c| if c == '-' { ' ' } else { c });
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}

/// The start of `text` on one line, short enough for a search result.
pub(super) fn summary(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((limit, _)) = line.char_indices().nth(MAX_DESCRIPTION - 1) else { return line };
    let start = &line[..limit];
    match start.rfind(". ").filter(|end| *end > limit / 3) {
        Some(end) => start[..=end].to_owned(),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words)),
    }
}

impl Draft {
    /// Sets the fixed pages of the sitemap. Products and posts are added as it is served.
    pub(super) fn list_pages(&mut self) -> Result<()> {
        let site_type = self.profile().site_type;
        let menu = self.site_value("nav").unwrap_or_default();
        let is_in_menu =
            |path: &str| menu.as_array().is_some_and(|links| links.iter().any(|link| link["href"] == path));
        let is_listed = |file: &str, path: &str| match path {
            "/cart" | "/checkout" => false,
            "/shop" => site_type == SiteType::Shop || is_in_menu(path),
            "/book" => site_type == SiteType::Booking || is_in_menu(path),
            "/blog" => site_type == SiteType::Blog || is_in_menu(path),
            _ => self.tree.text(file).is_some_and(|source| !source.contains("index: false")),
        };
        let mut paths: Vec<_> = routes::public_pages(&self.tree)
            .filter(|(file, path)| is_listed(file, path))
            .map(|(_, path)| path)
            .collect();
        paths.sort();
        self.offer_site_value("pages", &json!(paths))
    }
}
