//! Sections. Every kind takes the same few fields, which keeps the schema small.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name_of;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Section {
    #[serde(alias = "type")]
    pub kind: Kind,
    #[serde(alias = "variant")]
    #[schemars(description = Kind::all_layouts())]
    pub layout: Option<String>,
    pub id: Option<String>,
    pub tone: Option<Tone>,
    pub eyebrow: Option<String>,
    #[serde(alias = "heading", alias = "headline")]
    pub title: Option<String>,
    #[serde(alias = "body", alias = "subtitle", alias = "description")]
    pub text: Option<String>,
    #[serde(default)]
    pub items: Vec<Item>,
    #[serde(default, alias = "buttons", alias = "cta")]
    pub links: Vec<Link>,
    /// A thing to draw (mug, sea), or "pattern"
    pub art: Option<String>,
    /// URL
    pub image: Option<String>,
    pub category: Option<String>,
    /// custom only: JSX, styled with the design tokens
    pub code: Option<String>,
}

/// faq: question, answer. testimonials: author, quote (the owner's only). pricing: price in meta
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Item {
    #[serde(alias = "name", alias = "question", alias = "author", alias = "label")]
    pub title: String,
    #[serde(alias = "answer", alias = "quote", alias = "body", alias = "description")]
    pub text: Option<String>,
    #[serde(alias = "price")]
    pub meta: Option<String>,
    pub href: Option<String>,
    pub art: Option<String>,
    pub image: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Link {
    #[serde(alias = "text", alias = "title")]
    pub label: String,
    #[serde(alias = "url")]
    pub href: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tone {
    Plain,
    Muted,
    Primary,
    Accent,
    Inverse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Hero,
    Products,
    Categories,
    Services,
    Posts,
    Features,
    #[serde(alias = "about", alias = "text")]
    Story,
    Steps,
    Gallery,
    #[serde(alias = "reviews")]
    Testimonials,
    Faq,
    Pricing,
    Cta,
    Contact,
    Ticker,
    Custom,
}

/// The first layout of a kind is its default.
pub(crate) const LAYOUTS: [(Kind, &[&str]); 15] = [
    (Kind::Hero, &["split", "centered", "poster", "cover", "arch", "plain"]),
    (Kind::Products, &["grid", "rail", "spotlight", "menu"]),
    (Kind::Categories, &["tiles", "index", "arches"]),
    (Kind::Services, &["cards", "list", "split"]),
    (Kind::Posts, &["cards", "list", "featured"]),
    (Kind::Features, &["columns", "cards", "list"]),
    (Kind::Story, &["split", "bleed", "statement", "article"]),
    (Kind::Steps, &["row", "timeline", "numerals"]),
    (Kind::Gallery, &["grid", "editorial", "rail"]),
    (Kind::Testimonials, &["cards", "large", "list"]),
    (Kind::Faq, &["split", "boxes", "columns"]),
    (Kind::Pricing, &["cards", "table", "menu"]),
    (Kind::Cta, &["banner", "framed", "card", "signup"]),
    (Kind::Contact, &["form", "visit", "centered"]),
    (Kind::Ticker, &["bar", "marquee", "figures"]),
];

impl Kind {
    pub(crate) fn layouts(self) -> &'static [&'static str] {
        LAYOUTS.iter().find(|(kind, _)| *kind == self).map_or(&[], |(_, layouts)| layouts)
    }

    fn all_layouts() -> String {
        LAYOUTS.map(|(kind, layouts)| format!("{}: {}", name_of(kind), layouts.join(" "))).join("; ")
    }

    pub(crate) fn needs_title(self) -> bool {
        !matches!(self, Self::Ticker | Self::Custom)
    }

    pub(crate) fn needs_items(self) -> bool {
        use Kind::{Faq, Features, Gallery, Pricing, Steps, Testimonials, Ticker};
        matches!(self, Features | Steps | Gallery | Testimonials | Faq | Pricing | Ticker)
    }
}

impl Section {
    pub(crate) fn layout(&self) -> &str {
        self.layout.as_deref().or(self.kind.layouts().first().copied()).unwrap_or_default()
    }

    /// Returns whether there were any.
    pub(crate) fn drop_invented_reviews(&mut self, is_given: impl Fn(&str) -> bool) -> bool {
        let count = self.items.len();
        if self.kind == Kind::Testimonials {
            self.items.retain(|review| review.text.as_deref().is_none_or(&is_given));
        }
        self.items.len() < count
    }

    /// Every address that the section links to or loads, by field.
    pub(crate) fn addresses(&self, field: &str) -> Vec<(String, &str)> {
        let mut addresses = vec![(format!("{field}.image"), self.image.as_deref())];
        for (index, link) in self.links.iter().enumerate() {
            addresses.push((format!("{field}.links[{index}].href"), Some(&link.href)));
        }
        for (index, item) in self.items.iter().enumerate() {
            addresses.push((format!("{field}.items[{index}].href"), item.href.as_deref()));
            addresses.push((format!("{field}.items[{index}].image"), item.image.as_deref()));
        }
        addresses.into_iter().filter_map(|(field, address)| Some((field, address?))).collect()
    }
}
