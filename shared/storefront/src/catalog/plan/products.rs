//! Actions on products and their variants. A product is looked up when the action runs, not before, so an
//! action can name one that an earlier action of the same run adds.

use std::collections::HashSet;

use jiff::Timestamp;
use serde_json::{Value, json};
use shopwright_protocol::Result;

use super::{Plan, Risk, bad_action, fields_set, image_address, minor, required};
use crate::catalog::{
    Currency, NewProduct, NewVariant,
    action::{AddProduct, AddVariants, Reprice, UpdateProduct, UpdateVariant, Variant},
    product::{self, Existing},
    slug,
};

pub(super) fn add(action: AddProduct, currency: &Currency) -> Result<Plan> {
    let name = required("name", action.name)?;
    let variants = new_variants(action.variants, currency)?;
    let price = variants.iter().map(|variant| variant.price_minor).min().unwrap_or_default();
    action.images.iter().try_for_each(|url| image_address(url))?;
    let summary = format!("Add product {name:?} at {}", currency.format(price));
    let product = NewProduct {
        slug: slug(&name),
        name,
        description: action.description,
        category: action.category.filter(|category| !category.trim().is_empty()),
        status: action.status.unwrap_or_default(),
        featured: action.featured,
        is_sample: false,
        images: action.images,
        variants,
    };
    let (statements, input) = product::addition(&[product], Existing::Refuse);
    Ok(Plan::new(summary, &format!("{statements}  remark := null;"), input))
}

pub(super) fn update(action: UpdateProduct) -> Result<Plan> {
    action.add_images.iter().try_for_each(|url| image_address(url))?;
    let mut input = json!({
        "name": action.name.map(|name| required("name", name)).transpose()?,
        "description": action.description,
        "category": action.category,
        "status": action.status,
        "featured": action.featured,
        "is_sample": action.is_sample,
        "tax_percent": action.tax_percent,
        "add_images": action.add_images,
    });
    let summary = format!("Update {:?}: {}", action.product, fields_set(&input)?);
    input["category_slug"] = json!(action.category.as_deref().map(slug));
    Ok(Plan::new(summary, include_str!("../sql/update_product.sql"), naming(&action.product, input)))
}

pub(super) fn add_variants(action: AddVariants, currency: &Currency) -> Result<Plan> {
    let variants = new_variants(action.variants, currency)?;
    let names = variants.iter().map(|variant| required("variants.name", variant.name.clone()));
    let summary = format!("Add to {:?}: {}", action.product, names.collect::<Result<Vec<_>>>()?.join(", "));
    let input = naming(&action.product, json!({ "variants": variants }));
    Ok(Plan::new(summary, include_str!("../sql/add_variants.sql"), input))
}

pub(super) fn update_variant(action: UpdateVariant, currency: &Currency, now: Timestamp) -> Result<Plan> {
    if action.stock.is_some() && action.add_stock.is_some() {
        return Err(bad_action("Give `stock` or `add_stock`, not both"));
    }
    let price = minor(action.price, currency)?;
    let mut input = json!({
        "name": action.name,
        "sku": action.sku.map(|sku| required("sku", sku)).transpose()?,
        "price_minor": price,
        "compare_at_minor": minor(action.compare_at, currency)?,
        "stock": action.stock,
        "add_stock": action.add_stock,
        "weight_grams": action.weight_grams,
    });
    let variant = action.variant.as_ref().map(|variant| format!(" ({variant})")).unwrap_or_default();
    let mut summary = format!("Update {:?}{variant}: {}", action.product, fields_set(&input)?);
    summary.extend(price.map(|price| format!("; now {}", currency.format(price))));
    summary.extend(action.stock.map(|stock| format!("; {stock} in stock")));

    input["needs_variant"] =
        json!(["name", "sku", "stock", "add_stock"].iter().any(|field| !input[field].is_null()));
    input["variant"] = json!(action.variant);
    input["counted_at"] = json!(now);
    let plan = Plan::new(summary, include_str!("../sql/update_variant.sql"), naming(&action.product, input));
    Ok(Plan { risk: if price.is_some() { Risk::SetsPrices } else { Risk::None }, ..plan })
}

pub(super) fn reprice(Reprice { percent, category }: Reprice) -> Result<Plan> {
    if percent <= -100.0 || percent == 0.0 || percent > 1000.0 {
        return Err(bad_action("`percent` must be above -100, at most 1000, and not 0"));
    }
    let scope =
        category.as_ref().map_or("all prices".into(), |category| format!("the prices in {category:?}"));
    let summary = format!("{} {scope} by {}%", if percent < 0.0 { "Lower" } else { "Raise" }, percent.abs());
    let input =
        json!({ "percent": percent, "category_slug": category.as_deref().map(slug), "category": category });
    Ok(Plan { risk: Risk::NeedsApproval, ..Plan::new(summary, include_str!("../sql/reprice.sql"), input) })
}

/// `input` with what `find_product.sql` reads.
pub(super) fn naming(product: &str, mut input: Value) -> Value {
    input["product"] = json!(product.trim());
    input["product_slug"] = json!(slug(product));
    input
}

fn new_variants(variants: Vec<Variant>, currency: &Currency) -> Result<Vec<NewVariant>> {
    let variants = variants.into_iter().map(|it| new_variant(it, currency)).collect::<Result<Vec<_>>>()?;
    let names: HashSet<_> = variants.iter().map(|variant| variant.name.to_lowercase()).collect();
    match variants.len() {
        0 => Err(bad_action("`variants` needs at least one, which holds the price")),
        2.. if names.len() < variants.len() || names.contains("") => {
            Err(bad_action("Each of several variants needs a name of its own"))
        }
        _ => Ok(variants),
    }
}

fn new_variant(variant: Variant, currency: &Currency) -> Result<NewVariant> {
    Ok(NewVariant {
        name: variant.name.unwrap_or_default().trim().to_owned(),
        sku: variant.sku.map(|sku| sku.trim().to_owned()).filter(|sku| !sku.is_empty()),
        price_minor: currency.minor_of(variant.price)?,
        compare_at_minor: minor(variant.compare_at, currency)?,
        stock: variant.stock,
        weight_grams: variant.weight_grams,
    })
}
