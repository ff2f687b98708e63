//! What a spec's types cannot say. All faults are reported together, so that one more try mends them.

use std::{collections::HashSet, fmt::Display};

use shopwright_protocol::Result;

use super::{Design, Kind, Section, SiteSpec, SiteType, name_of, read::invalid};
use crate::{design::Rgb, routes};

const MAX_PAGES: usize = 12;
const MAX_SECTIONS: usize = 20;
const MAX_ITEMS: usize = 48;
const MAX_REPORTED: usize = 20;
/// Taken by shared files in the sections' folder, and by the page around them.
const RESERVED_IDS: [&str; 5] = ["parts", "items", "header", "footer", "content"];

#[derive(Debug, Default)]
pub(crate) struct Problems(Vec<String>);

impl Problems {
    pub(crate) fn add(&mut self, field: impl Display, problem: impl Display) {
        self.0.push(format!("{field}: {problem}"));
    }

    pub(crate) fn require(&mut self, holds: bool, field: impl Display, problem: impl Display) {
        if !holds {
            self.add(field, problem);
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        if self.0.len() > MAX_REPORTED {
            let more = self.0.split_off(MAX_REPORTED).len();
            self.0.push(format!("and {more} more"));
        }
        if self.0.is_empty() { Ok(()) } else { Err(invalid(self.0.join("\n"))) }
    }

    fn at_most(&mut self, limit: usize, count: usize, field: impl Display) {
        self.require(count <= limit, field, format_args!("has {count}; keep at most {limit}"));
    }
}

impl SiteSpec {
    pub(super) fn check(&self) -> Result<()> {
        let mut problems = Problems::default();
        self.check_place(&mut problems);
        self.design.check("spec.design", &mut problems);
        self.check_pages(&mut problems);
        let mut ids = HashSet::new();
        for (field, section) in self.sections() {
            section.check_values(&field, &mut problems);
            section.check_complete(&field, &mut problems);
            let is_new = section.id.as_ref().is_none_or(|id| ids.insert(id.replace('-', "")));
            problems.require(
                is_new,
                format_args!("{field}.id"),
                "another section has it; pick another or leave it out",
            );
        }
        self.rows(&mut problems);
        problems.finish()
    }

    fn check_place(&self, problems: &mut Problems) {
        let is_country = self
            .country
            .as_deref()
            .is_none_or(|code| code.len() == 2 && code.chars().all(|letter| letter.is_ascii_uppercase()));
        problems.require(is_country, "spec.country", "use a two-letter code, such as FR");
        let is_language = !is_country || self.locale().is_well_formed();
        problems.require(is_language, "spec.language", "use a language tag, such as fr or en-GB");

        let has_prices = !self.products.is_empty() || !self.services.is_empty();
        let has_currency = self.currency.is_some() || !has_prices;
        problems.require(has_currency, "spec.currency", "prices need one, such as EUR");
        let takes_bookings = self.site_type == SiteType::Booking || !self.services.is_empty();
        let has_zone =
            self.time_zone.as_deref().map_or(!takes_bookings, |zone| jiff::tz::TimeZone::get(zone).is_ok());
        problems.require(
            has_zone,
            "spec.time_zone",
            "give the IANA zone that bookings are in, such as Europe/Paris",
        );
    }

    fn check_pages(&self, problems: &mut Problems) {
        problems.at_most(MAX_PAGES, self.pages.len(), "spec.pages");
        let mut paths = HashSet::new();
        for (index, page) in self.pages.iter().enumerate() {
            let field = format!("spec.pages[{index}]");
            let (path_field, path) = (format!("{field}.path"), page.path.as_str());
            let is_home = path == "/";
            let is_plain = is_home || path[1..].split('/').all(is_slug);
            problems.require(is_plain, &path_field, "use a to z, digits and hyphens, such as /our-story");
            problems.require(
                paths.insert(path),
                &path_field,
                format_args!("{path} is given twice; merge the two"),
            );
            problems.require(
                !routes::is_built_in(path),
                &path_field,
                format_args!("{path} is built in; link to it, or pick another path"),
            );
            problems.require(is_home || page.title.is_some(), format_args!("{field}.title"), "add one");
            problems.at_most(MAX_SECTIONS, page.sections.len(), format_args!("{field}.sections"));
            let heroes = page.sections.iter().filter(|section| section.kind == Kind::Hero).count();
            problems.require(
                heroes <= 1,
                format_args!("{field}.sections"),
                "a page has one hero; make the others story or cta",
            );
        }
    }
}

impl Design {
    pub(crate) fn check(&self, field: &str, problems: &mut Problems) {
        for (name, color) in self.colors.by_name() {
            let is_color = color.is_none_or(|color| Rgb::parse(color).is_some());
            problems.require(
                is_color,
                format_args!("{field}.colors.{name}"),
                "use an opaque CSS colour, such as #1f3c78",
            );
        }
    }
}

impl Section {
    /// Checks the fields that are given.
    pub(crate) fn check_values(&self, field: &str, problems: &mut Problems) {
        let (kind, layouts) = (name_of(self.kind), self.kind.layouts());
        problems.require(
            self.kind == Kind::Custom || layouts.contains(&self.layout()),
            format_args!("{field}.layout"),
            format_args!("{kind} has no layout `{}`; use one of {}", self.layout(), layouts.join(", ")),
        );
        problems.require(
            self.kind == Kind::Custom || self.code.is_none(),
            format_args!("{field}.code"),
            "only the kind `custom` takes code",
        );
        if let Some(id) = self.id.as_deref() {
            let field = format!("{field}.id");
            let is_name = is_slug(id) && id.starts_with(|first: char| first.is_ascii_lowercase());
            problems.require(is_name, &field, "use a to z, digits and hyphens, starting with a letter");
            problems.require(
                !RESERVED_IDS.contains(&id),
                &field,
                format_args!("`{id}` is reserved; pick another"),
            );
        }
        problems.at_most(MAX_ITEMS, self.items.len(), format_args!("{field}.items"));
        if matches!(self.kind, Kind::Faq | Kind::Testimonials) {
            for (index, item) in self.items.iter().enumerate() {
                problems.require(
                    item.text.is_some(),
                    format_args!("{field}.items[{index}].text"),
                    format_args!("{kind} needs it"),
                );
            }
        }
    }

    /// Checks that a new section has what its kind needs.
    pub(crate) fn check_complete(&self, field: &str, problems: &mut Problems) {
        let needs = [
            ("title", self.kind.needs_title() && self.title.is_none()),
            ("items", self.kind.needs_items() && self.items.is_empty()),
            ("code", self.kind == Kind::Custom && self.code.is_none()),
        ];
        for (name, is_missing) in needs {
            problems.require(
                !is_missing,
                format_args!("{field}.{name}"),
                format_args!("{} needs it", name_of(self.kind)),
            );
        }
    }
}

pub(crate) fn is_slug(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    text.len() <= 60 && text.split('-').all(is_word)
}
