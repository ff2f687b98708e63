//! A whole site from its spec.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shopwright_protocol::{Result, Tree};

use super::{
    addresses,
    draft::{Draft, Outcome},
    profile,
    seo::summary,
    style::HandEdits,
};
use crate::{
    routes, scaffold,
    source::{literal::without_blanks, page},
    spec::{Fonts, Kind, Link, Page, Problems, Section, SiteSpec, name_of},
};

const SEED: &str = "supabase/seed.sql";

/// Builds the site, or builds it again. What was changed by hand is kept, except in the files that
/// `overwrite` names.
pub fn generate(tree: &Tree, spec: &SiteSpec, overwrite: &[String]) -> Result<Outcome> {
    let mut draft = Draft::open_or_scaffold(tree)?;
    draft.overwrite = overwrite.to_vec();
    let earlier = draft.profile();
    let is_rebuild = profile::profile(&scaffold()).is_some_and(|bare| bare.name != earlier.name);

    write_profile(&mut draft, spec)?;
    if !is_rebuild {
        // The bare scaffold ships no font files, but a site that names none still deserves some.
        draft.manifest.design.fonts.take_if(|fonts| *fonts == Fonts::System);
    }
    draft.apply_design(&spec.design, HandEdits::Keep)?;
    write_pages(&mut draft, spec)?;
    draft.list_pages()?;

    let mut problems = Problems::default();
    let menus = [("nav", &spec.nav), ("business.social", &spec.business.social)].into_iter().flat_map(
        |(field, links)| {
            links
                .iter()
                .enumerate()
                .map(move |(index, link)| (format!("spec.{field}[{index}].href"), link.href.as_str()))
        },
    );
    let in_sections = spec.sections().flat_map(|(field, section)| section.addresses(&field));
    addresses::check(&draft.tree, menus.chain(in_sections).chain(spec.product_images()), &mut problems);
    write_rows(&mut draft, spec, &mut problems);
    problems.finish()?;

    let currency = draft.profile().currency;
    if is_rebuild && draft.outcome.rows.is_some() {
        draft.note("Rows already in the database stay as they are. Change them, or delete old samples, with execute_store_action.");
    }
    if is_rebuild && currency != earlier.currency {
        draft.note(format!(
            "The currency went from {} to {currency}. Prices already in the catalog were not converted.",
            earlier.currency
        ));
    }
    draft.finish()
}

fn write_profile(draft: &mut Draft, spec: &SiteSpec) -> Result<()> {
    let locale = spec.locale();
    let tagline = spec.tagline.as_deref().unwrap_or_default();
    let home_text = spec.pages.iter().filter(|page| page.path == "/").find_map(first_text);
    let description =
        spec.description.clone().or(home_text).or(spec.tagline.clone()).unwrap_or(spec.name.clone());
    let own_pages = spec.pages.iter().filter(|page| page.path != "/");
    let default_nav: Vec<_> = own_pages
        .filter_map(|page| Some(Link { label: page.title.clone()?, href: page.path.clone() }))
        .collect();
    let mut business = draft.site_value("business").unwrap_or(json!({}));
    if let (Value::Object(known), Value::Object(given)) =
        (&mut business, without_blanks(json!(spec.business)))
    {
        known.extend(given);
    }
    let values = [
        ("name", json!(spec.name)),
        ("tagline", json!(tagline)),
        ("description", json!(description)),
        ("type", json!(spec.site_type)),
        ("nav", json!(if spec.nav.is_empty() { &default_nav } else { &spec.nav })),
        ("business", business),
    ];
    // A rebuild that is silent on these leaves them as they are.
    let places_the_default = spec.country.is_some() && draft.site_value("locale") == Some(json!("en-US"));
    let has_language = spec.language.is_some() || places_the_default;
    let if_given = [
        ("language", has_language.then(|| json!(locale.language))),
        ("locale", has_language.then(|| json!(locale.tag))),
        ("dir", has_language.then(|| json!(locale.direction()))),
        ("currency", spec.currency.as_ref().map(|code| json!(code))),
        ("country", spec.country.as_ref().map(|code| json!(code))),
        ("timeZone", spec.time_zone.as_ref().map(|zone| json!(zone))),
        ("social", (!spec.business.social.is_empty()).then(|| json!(spec.business.social))),
    ];
    let given = if_given.into_iter().filter_map(|(name, value)| Some((name, value?)));
    values.into_iter().chain(given).try_for_each(|(name, value)| draft.offer_site_value(name, &value))
}

fn write_pages(draft: &mut Draft, spec: &SiteSpec) -> Result<()> {
    let home = Page { path: "/".into(), title: None, description: None, sections: Vec::new() };
    let has_home = spec.pages.iter().any(|page| page.path == "/");
    let mut ids = Ids(spec.sections().filter_map(|(_, section)| section.id.clone()).collect());
    let mut files = BTreeSet::new();

    for page in spec.pages.iter().chain((!has_home).then_some(&home)) {
        let is_home = page.path == "/";
        let mut listed = Vec::new();
        for section in missing_hero(spec, page).iter().chain(&page.sections) {
            let id = section.id.clone().unwrap_or_else(|| ids.next(&page.path, section.kind));
            if draft.put_section(&id, section)? {
                listed.push(id);
            }
        }
        let name_and_tagline = [Some(&spec.name), spec.tagline.as_ref()].into_iter().flatten().cloned();
        let title = match &page.title {
            Some(title) if !is_home || title.contains(&spec.name) => title.clone(),
            _ => name_and_tagline.collect::<Vec<_>>().join(" · "),
        };
        let description = page.description.clone().or_else(|| first_text(page).filter(|_| !is_home));
        let info = without_blanks(json!({ "title": title, "description": description, "path": page.path }));
        let file = routes::page_file(&page.path);
        if !draft.put(&file, &page::new(&info, &listed, is_home)) {
            draft.note(format!("{file} was kept, so it shows only the sections that it did before."));
        }
        files.insert(file);
    }

    for file in draft.written_files() {
        if file.ends_with("/page.tsx") && !files.contains(&file) {
            draft.retire(&file);
        }
    }
    let earlier: Vec<_> = draft.manifest.sections.keys().filter(|id| !ids.0.contains(*id)).cloned().collect();
    earlier.iter().for_each(|id| draft.retire_section(id));
    Ok(())
}

/// Every page needs a main heading, and the hero is the section that has it.
fn missing_hero(spec: &SiteSpec, page: &Page) -> Option<Section> {
    if page.sections.iter().any(|section| section.kind == Kind::Hero) {
        return None;
    }
    Some(match page.path.as_str() {
        "/" => Section { title: Some(spec.name.clone()), text: spec.tagline.clone(), ..Section::default() },
        _ => Section { title: page.title.clone(), layout: Some("plain".into()), ..Section::default() },
    })
}

fn first_text(page: &Page) -> Option<String> {
    page.sections.iter().find_map(|section| section.text.as_deref()).map(summary)
}

/// The section ids that are taken.
struct Ids(BTreeSet<String>);

impl Ids {
    /// "story" on the home page and "about-story" on /about, numbered from the second on.
    fn next(&mut self, path: &str, kind: Kind) -> String {
        let page = path.replace('/', "-");
        let base = format!("{page}-{}", name_of(kind));
        let base = base.trim_start_matches(|c: char| !c.is_ascii_lowercase());
        let mut id = base.to_owned();
        for number in 2.. {
            if !self.0.iter().any(|taken| page::component(taken) == page::component(&id)) {
                break;
            }
            id = format!("{base}-{number}");
        }
        self.0.insert(id.clone());
        id
    }
}

fn write_rows(draft: &mut Draft, spec: &SiteSpec, problems: &mut Problems) {
    let rows = spec.rows(problems);
    let has_prices = !rows.products.is_empty() || !rows.services.is_empty();
    if !has_prices && rows.posts.is_empty() {
        return;
    }
    let currency = draft.profile().currency;
    problems.require(
        !has_prices || currency == spec.currency(),
        "spec.currency",
        format_args!("the owner set {currency} in {}; give the prices in that", profile::PATH),
    );
    let action = rows.action();
    // The scaffold's own seed is ours to replace, though we did not write it.
    if let Some(bare) = scaffold().text(SEED).filter(|bare| draft.tree.text(SEED) == Some(bare)) {
        draft.record(SEED, Some(bare));
    }
    draft.put(
        SEED,
        &format!("-- The site's first rows, for throwaway databases.\n\n{}\n", action.sql.trim_end()),
    );
    draft.outcome.rows = Some(action);
    if spec.has_samples() {
        draft.note("The products and services are marked as samples: previews show them, and the live site does not.");
    }
}
