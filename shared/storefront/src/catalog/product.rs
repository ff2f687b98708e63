//! Products on their way into the catalog, from a file, a site spec or a store action.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use utoipa::ToSchema;

use super::sql;

const MAX_SLUG_CHARS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct NewProduct {
    pub slug: String,
    pub name: String,
    /// Markdown.
    pub description: Option<String>,
    /// Its name. It is made if it is new.
    pub category: Option<String>,
    pub status: ProductStatus,
    pub featured: Option<bool>,
    pub is_sample: bool,
    pub images: Vec<String>,
    pub variants: Vec<NewVariant>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct NewVariant {
    /// Empty for a product's only variant.
    pub name: String,
    pub sku: Option<String>,
    pub price_minor: i64,
    pub compare_at_minor: Option<i64>,
    /// `None`: not counted.
    pub stock: Option<i32>,
    pub weight_grams: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProductStatus {
    #[default]
    Active,
    Draft,
    Archived,
}

/// What becomes of a product that the catalog already has, by SKU or by slug.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Existing {
    Refuse,
    Keep,
    /// It gains the variants and images that it lacks.
    Extend,
    /// It is extended, and takes the new text, prices and stock.
    Update,
}

/// The statements that add `products`, and the input that they read.
pub(super) fn addition(products: &[NewProduct], existing: Existing) -> (String, Value) {
    let with_category_slug = |product: &NewProduct| {
        let mut row = json!(product);
        row["category_slug"] = json!(product.category.as_deref().map(slug));
        row
    };
    let products: Vec<Value> = products.iter().map(with_category_slug).collect();
    (sql::expand(include_str!("sql/add_products.sql")), json!({ "products": products, "existing": existing }))
}

/// A name as it stands in an address. Latin letters lose their accents, and other scripts stay as they are.
pub fn slug(name: &str) -> String {
    let mut follows_latin = false;
    let is_kept = |c: &char| {
        if !is_combining_mark(*c) {
            follows_latin = c.is_ascii();
        }
        let is_accent = follows_latin && is_combining_mark(*c);
        !is_accent && !"'’".contains(*c)
    };
    let plain = name.replace(['™', '®'], "").nfkd().filter(is_kept).nfc().collect::<String>().to_lowercase();
    let words =
        plain.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-").replace('ß', "ss").replace('œ', "oe").replace('æ', "ae");
    match joined.chars().take(MAX_SLUG_CHARS).collect::<String>().trim_end_matches('-') {
        "" => name.chars().take(8).fold("item".into(), |slug, c| format!("{slug}-{:x}", u32::from(c))),
        slug => slug.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_read_well_in_any_script() {
        for (name, expected) in [
            ("  Café crème™, 250 g! ", "cafe-creme-250-g"),
            ("Baker’s Größe Œuf", "bakers-grosse-oeuf"),
            ("عطر الورد", "عطر-الورد"),
            ("マグカップ", "マグカップ"),
            ("☕", "item-2615"),
        ] {
            assert_eq!(slug(name), expected);
        }
    }
}
