//! The site spec: what a model, or a person, writes to get a whole site.
//!
//! The doc comments on these types are sent to the model with every request, so they are terse.

mod check;
mod design;
mod locale;
mod read;
mod rows;
mod section;

use std::fmt;

pub(crate) use check::{Problems, is_slug};
pub use design::Design;
pub(crate) use design::{Colors, Density, Fonts, Radius};
pub(crate) use locale::{Locale, Script};
pub(crate) use read::read;
use schemars::JsonSchema;
pub(crate) use section::{Kind, Link, Section};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shopwright_protocol::Result;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteSpec {
    #[serde(rename = "type", alias = "site_type", default)]
    pub(crate) site_type: SiteType,
    pub(crate) name: String,
    pub(crate) tagline: Option<String>,
    pub(crate) description: Option<String>,
    /// Such as fr or en-GB
    pub(crate) language: Option<String>,
    /// ISO code
    pub(crate) currency: Option<String>,
    /// The seller's, ISO code
    pub(crate) country: Option<String>,
    /// IANA; needed for booking
    #[serde(alias = "timezone")]
    pub(crate) time_zone: Option<String>,
    #[serde(default)]
    pub(crate) business: Business,
    #[serde(default)]
    pub(crate) design: Design,
    /// Default: the pages. Built in: /shop /book /blog /contact
    #[serde(default)]
    pub(crate) nav: Vec<Link>,
    #[serde(default)]
    pub(crate) pages: Vec<Page>,
    #[serde(default)]
    pub(crate) products: Vec<rows::Product>,
    #[serde(default)]
    pub(crate) services: Vec<rows::Service>,
    #[serde(default)]
    pub(crate) posts: Vec<rows::Post>,
    /// True only if the owner gave the products or services and prices; else they are samples, never sold live
    #[serde(default)]
    pub(crate) real_catalog: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SiteType {
    #[default]
    #[serde(alias = "store", alias = "ecommerce")]
    Shop,
    Booking,
    Portfolio,
    Blog,
}

/// Only what the owner stated
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all(serialize = "camelCase"))]
pub(crate) struct Business {
    pub legal_name: Option<String>,
    pub address: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub registration: Option<String>,
    pub vat_id: Option<String>,
    #[serde(default, skip_serializing)]
    #[schemars(!skip_serializing)]
    pub social: Vec<Link>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Page {
    /// "/" is the home page
    #[serde(alias = "slug")]
    pub path: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub sections: Vec<Section>,
}

impl SiteSpec {
    /// Reads and checks a spec. The error names each faulty field and how to mend it.
    pub fn from_json(json: Value) -> Result<Self> {
        let mut spec: Self = read("spec", read::with_home_page(json)?)?;
        spec.normalize();
        spec.check()?;
        Ok(spec)
    }

    /// Drops the reviews and business details that `is_given` does not vouch for, and names their fields.
    pub fn drop_invented(&mut self, is_given: impl Fn(&str) -> bool) -> Vec<String> {
        let Business { legal_name, address, email, phone, registration, vat_id, social } = &mut self.business;
        let details = [
            ("legal_name", legal_name),
            ("address", address),
            ("email", email),
            ("phone", phone),
            ("registration", registration),
            ("vat_id", vat_id),
        ];
        let mut dropped = Vec::new();
        for (field, detail) in details {
            dropped.extend(detail.take_if(|detail| !is_given(detail)).map(|_| format!("business.{field}")));
        }
        // The shop's own name proves no account, so the network must have been named too.
        let is_own_account = |link: &Link| {
            let (network, account) =
                (link.href.split('/').nth(2), link.href.trim_end_matches('/').rsplit('/').next());
            // The x of x.com is in every text.
            let host = network.map(|host| host.trim_start_matches("www."));
            let network = host.and_then(|host| host.split('.').next()).filter(|name| name.len() > 2).or(host);
            [network, account].into_iter().all(|name| name.is_some_and(&is_given))
        };
        dropped.extend(social.extract_if(.., |link| !is_own_account(link)).map(|_| "business.social".into()));
        for page in &mut self.pages {
            for section in &mut page.sections {
                if section.drop_invented_reviews(&is_given) {
                    dropped.push(format!("reviews on {}", page.path));
                }
            }
            page.sections.retain(|section| section.kind != Kind::Testimonials || !section.items.is_empty());
        }
        dropped.dedup();
        dropped
    }

    /// Every section, with the field that holds it.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (String, &Section)> {
        self.pages.iter().enumerate().flat_map(|(page_index, page)| {
            let field = move |index| format!("spec.pages[{page_index}].sections[{index}]");
            page.sections.iter().enumerate().map(move |(index, section)| (field(index), section))
        })
    }

    pub(crate) fn currency(&self) -> &str {
        self.currency.as_deref().unwrap_or("USD")
    }

    pub(crate) fn locale(&self) -> Locale {
        Locale::new(self.language.as_deref().unwrap_or("en"), self.country.as_deref())
    }

    fn normalize(&mut self) {
        for code in [&mut self.currency, &mut self.country].into_iter().flatten() {
            *code = code.trim().to_uppercase();
        }
        if self.country.as_deref() == Some("UK") {
            self.country = Some("GB".into());
        }
        for page in &mut self.pages {
            page.path = match page.path.trim().trim_matches('/').to_lowercase().as_str() {
                "home" | "index" => "/".into(),
                name => format!("/{name}"),
            };
        }
        // The menu is on every page, and its anchors mean the home page's sections.
        for link in self.nav.iter_mut().filter(|link| link.href.starts_with('#')) {
            link.href.insert(0, '/');
        }
    }
}

impl fmt::Display for SiteType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An enum's name in JSON, which is also its template's.
pub(crate) fn name_of(choice: impl Serialize) -> String {
    serde_json::json!(choice).as_str().unwrap_or_default().to_owned()
}
