//! Which product a photo's file name means, and the SQL that fills galleries.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::text;

use super::{Plan, slug, sql};

/// How many images one action takes.
pub const BATCH: usize = 40;

/// A row of [`Directory::QUERY`].
#[derive(Deserialize)]
pub struct Names {
    slug: String,
    name: String,
    skus: Vec<String>,
}

/// Products' slugs by SKU, by slug and by name, which is the order in which they are tried.
pub struct Directory([HashMap<String, BTreeSet<String>>; 3]);

impl Directory {
    pub const QUERY: &str = "select slug, name,
        array(select sku from public.variants where product_id = p.id and sku is not null) as skus
        from public.products p";

    pub fn new(products: Vec<Names>) -> Self {
        let mut indexes: [HashMap<String, BTreeSet<String>>; 3] = Default::default();
        for Names { slug: product, name, skus } in products {
            for (index, names) in indexes.iter_mut().zip([skus, vec![product.clone()], vec![name]]) {
                for name in names {
                    index.entry(slug(&name)).or_default().insert(product.clone());
                }
            }
        }
        Self(indexes)
    }

    /// The one product with this SKU, slug or name, whatever its case, accents and punctuation.
    pub fn product(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find_map(|index| index.get(&slug(name)))?;
        found.first().filter(|_| found.len() == 1).map(String::as_str)
    }

    /// `MUG-01.jpg`, `mug-01_2.jpg` and `Blue mug (3).jpg` all find their product.
    pub fn product_of_file(&self, file_name: &str) -> Option<&str> {
        self.product(stem(file_name)).or_else(|| self.product(&place(file_name).0))
    }
}

fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

/// A file's name without its counter, and that counter: the order of a gallery.
pub fn place(file_name: &str) -> (String, u8) {
    static COUNTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.+?)[ _.-]+\(?([0-9]{1,2})\)?$").expect("the pattern is valid"));
    let stem = stem(file_name).to_lowercase();
    match COUNTER.captures(&stem) {
        Some(found) => (found[1].into(), found[2].parse().unwrap_or_default()),
        None => (stem, 0),
    }
}

#[derive(Serialize)]
pub struct Hung<'a> {
    pub product: &'a str,
    pub url: String,
}

/// Each goes at the end of its product's gallery, unless it is there already.
pub fn add(photos: &[Hung]) -> Plan {
    let summary = format!("Add {}", text::count(photos.len(), "photo"));
    Plan::new(summary, include_str!("sql/add_photos.sql"), json!(photos))
}

/// A row of [`Outside::query`]: a product's image that is not in the shop's own storage.
#[derive(Deserialize)]
pub struct Outside {
    pub url: String,
    /// What its copy is called, so that importing the same file again finds it.
    pub stem: String,
    /// How many there are, this batch included.
    pub total: usize,
}

impl Outside {
    /// The next batch. `home` is what the shop's own images' addresses start with.
    pub fn query(home: &str, after: Option<&str>) -> String {
        let input = sql::jsonb(&json!({"home": home, "after": after.unwrap_or_default()}));
        format!(
            "select url, {} as stem, count(*) over () as total from public.product_images, (select {input}) given(input)
            where url ~ '^https?://' and not starts_with(url, input->>'home') and url > input->>'after'
            group by url order by url limit {BATCH}",
            sql::COPY_STEM
        )
    }
}

/// Points the galleries at the copies. Each pair is an old address and its new one.
pub fn readdress(copies: &[(String, String)]) -> Plan {
    let summary = format!("Copy {} to the shop's storage", text::count(copies.len(), "image"));
    Plan::new(summary, include_str!("sql/readdress_images.sql"), json!(copies))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_finds_one_product_or_none() {
        let names = |(slug, name, sku): (&str, &str, &str)| Names {
            slug: slug.into(),
            name: name.into(),
            skus: vec![sku.into()],
        };
        let products = [
            ("mug", "Café mug", "MUG"),
            ("big", "Big", "MUG-01"),
            ("jug-a", "Jug", "J.1"),
            ("jug-b", "Jug", "J.2"),
        ];
        let directory = Directory::new(products.map(names).into());
        for (file, product) in [
            ("MUG-01.jpg", Some("big")),
            ("mug-01_2.JPG", Some("big")),
            ("mug-02.jpg", Some("mug")),
            ("Cafe\u{301} mug (3).jpeg", Some("mug")),
            ("J.2.png", Some("jug-b")),
            ("jug.png", None),
            ("IMG_2041.jpg", None),
        ] {
            assert_eq!(directory.product_of_file(file), product, "{file}");
        }
    }

    #[test]
    fn counters_order_a_gallery() {
        assert!(["Mug.jpg", "mug-2.jpg", "MUG (10).jpg"].map(place).is_sorted());
        assert!(["B-1.jpg", "B-1_2.jpg"].map(place).is_sorted());
    }
}
