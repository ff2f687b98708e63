//! The first products, services and posts, which go to the database and not into the code.

use std::collections::HashSet;

use jiff::civil::Time;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Problems, SiteSpec};
use crate::catalog::{self, Currency, FirstContent, Hours, NewPost, NewProduct, NewService, NewVariant};

const MAX_PRODUCTS: usize = 100;
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Product {
    /// Its words pick its drawing: "Fig candle", not "Fig"
    #[serde(alias = "title")]
    name: String,
    #[schemars(with = "f64")]
    price: String,
    description: Option<String>,
    category: Option<String>,
    #[serde(default, alias = "sizes")]
    variants: Vec<String>,
    #[schemars(skip)]
    stock: Option<u16>,
    image: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Service {
    #[serde(alias = "title")]
    name: String,
    #[schemars(with = "f64")]
    price: String,
    description: Option<String>,
    #[serde(alias = "duration", alias = "duration_minutes")]
    minutes: u16,
    capacity: Option<u16>,
    /// Such as "mon-fri 09:00-17:00"
    #[serde(default)]
    hours: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Post {
    title: String,
    excerpt: Option<String>,
    body: String,
}

impl SiteSpec {
    pub(crate) fn rows(&self, problems: &mut Problems) -> FirstContent {
        let currency = match Currency::new(self.currency()) {
            Ok(currency) => currency,
            Err(error) => {
                problems.add("spec.currency", error);
                return FirstContent::default();
            }
        };
        let too_many = format_args!("keep at most {MAX_PRODUCTS}, and import the rest from a spreadsheet");
        problems.require(self.products.len() <= MAX_PRODUCTS, "spec.products", too_many);

        let mut reader = Reader { currency, is_sample: !self.real_catalog, slugs: HashSet::new(), problems };
        FirstContent {
            products: each("products", &self.products, |field, product| reader.product(field, product)),
            services: each("services", &self.services, |field, service| reader.service(field, service)),
            posts: each("posts", &self.posts, |field, post| reader.post(field, post)),
        }
    }

    /// The products' images, by field.
    pub(crate) fn product_images(&self) -> impl Iterator<Item = (String, &str)> {
        let products = self.products.iter().enumerate();
        products.filter_map(|(index, product)| {
            Some((format!("spec.products[{index}].image"), product.image.as_deref()?))
        })
    }

    pub(crate) fn has_samples(&self) -> bool {
        !self.real_catalog && self.products.len() + self.services.len() > 0
    }
}

fn each<Row, New>(list: &str, rows: &[Row], mut read: impl FnMut(&str, &Row) -> New) -> Vec<New> {
    rows.iter().enumerate().map(|(index, row)| read(&format!("spec.{list}[{index}]"), row)).collect()
}

struct Reader<'a> {
    currency: Currency,
    is_sample: bool,
    slugs: HashSet<(&'static str, String)>,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn product(&mut self, field: &str, product: &Product) -> NewProduct {
        let price_minor = self.price(field, &product.price);
        let stock = product.stock.map(i32::from);
        let variant =
            |name: &String| NewVariant { name: name.clone(), price_minor, stock, ..NewVariant::default() };
        let sole = [String::new()];
        let names = if product.variants.is_empty() { &sole[..] } else { &product.variants };
        let are_distinct = names.iter().collect::<HashSet<_>>().len() == names.len();
        self.problems.require(are_distinct, format_args!("{field}.variants"), "name each one once");
        NewProduct {
            slug: self.slug("products", field, &product.name),
            name: product.name.clone(),
            description: product.description.clone(),
            category: product.category.clone(),
            is_sample: self.is_sample,
            images: product.image.iter().cloned().collect(),
            variants: names.iter().map(variant).collect(),
            ..NewProduct::default()
        }
    }

    fn service(&mut self, field: &str, service: &Service) -> NewService {
        let is_length = (5..=1440).contains(&service.minutes);
        self.problems.require(is_length, format_args!("{field}.minutes"), "use 5 to 1440");
        self.problems.require(service.capacity != Some(0), format_args!("{field}.capacity"), "use 1 or more");
        let mut hours = Vec::new();
        for (index, text) in service.hours.iter().enumerate() {
            match weekly_hours(text) {
                Some(days) => hours.extend(days),
                None => self.problems.add(
                    format_args!("{field}.hours[{index}]"),
                    "write English days and 24-hour times, such as \"mon-fri 09:00-17:00\" or \"tue,thu 18:00-19:00\"",
                ),
            }
        }
        NewService {
            slug: self.slug("services", field, &service.name),
            name: service.name.clone(),
            description: service.description.clone().unwrap_or_default(),
            duration_minutes: service.minutes.into(),
            price_minor: self.price(field, &service.price),
            capacity: service.capacity.unwrap_or(1).into(),
            is_sample: self.is_sample,
            hours,
        }
    }

    fn post(&mut self, field: &str, post: &Post) -> NewPost {
        NewPost {
            slug: self.slug("posts", field, &post.title),
            title: post.title.clone(),
            excerpt: post.excerpt.clone().unwrap_or_default(),
            body: post.body.clone(),
        }
    }

    fn price(&mut self, field: &str, price: &str) -> i64 {
        self.currency.minor(price).unwrap_or_else(|error| {
            self.problems.add(format_args!("{field}.price"), error);
            0
        })
    }

    fn slug(&mut self, table: &'static str, field: &str, name: &str) -> String {
        let slug = catalog::slug(name);
        let is_new = !slug.is_empty() && self.slugs.insert((table, slug.clone()));
        self.problems.require(is_new, field, "needs a name of its own, with a letter or digit in it");
        slug
    }
}

/// Reads "mon-wed,sat 9:00-17:30".
fn weekly_hours(text: &str) -> Option<Vec<Hours>> {
    let text = text.to_lowercase().replace('–', "-");
    let (days, times) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let (opens, closes) = times.split_once('-')?;
    let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
    let (opens, closes) = time(opens).zip(time(closes)).filter(|(opens, closes)| opens < closes)?;
    let weekday = |name: &str| WEEKDAYS.iter().position(|day| name.trim().starts_with(day));

    let mut hours = Vec::new();
    for span in days.split(',') {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        if first.split_whitespace().count() > 1 || last.split_whitespace().count() > 1 {
            return None;
        }
        let (first, last) = (weekday(first)?, weekday(last)?);
        for day in first..=first + (last + 7 - first) % 7 {
            hours.push(Hours {
                weekday: (day % 7 + 1).try_into().ok()?,
                opens: opens.strftime("%H:%M").to_string(),
                closes: closes.strftime("%H:%M").to_string(),
            });
        }
    }
    Some(hours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_are_read_as_people_write_them() {
        let days =
            |text| weekly_hours(text).map(|hours| hours.iter().map(|day| day.weekday).collect::<Vec<_>>());
        assert_eq!(days("Mon–Wed, Saturday 9:00 – 17:30"), Some(vec![1, 2, 3, 6]));
        assert_eq!(days("sat-mon 10:00-12:00"), Some(vec![6, 7, 1]));
        assert_eq!(weekly_hours("tue 9:00-17:30").unwrap()[0].opens, "09:00");
        for unclear in ["mon 9am-5pm", "mon 17:00-09:00", "lundi 09:00-10:00", "mon wed 09:00-10:00", "mon"] {
            assert_eq!(days(unclear), None, "{unclear}");
        }
    }
}
