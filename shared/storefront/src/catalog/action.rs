//! The store actions, as a model writes them. Comments on their fields are shown to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Hours, Listing, ProductStatus};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    List(List),
    AddProduct(AddProduct),
    UpdateProduct(UpdateProduct),
    AddVariants(AddVariants),
    UpdateVariant(UpdateVariant),
    Reprice(Reprice),
    SaveCategory(SaveCategory),
    SaveCoupon(SaveCoupon),
    SaveShipping(SaveShipping),
    SavePost(SavePost),
    SavePolicy(SavePolicy),
    SaveService(SaveService),
    SetHours(SetHours),
    UpdateSettings(UpdateSettings),
    Delete(Delete),
    Import(ImportFile),
    CopyImages(CopyImages),
    AddPhotos(AddPhotos),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {
    pub of: Listing,
    pub search: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddProduct {
    pub name: String,
    pub description: Option<String>,
    pub category: Option<String>,
    pub status: Option<ProductStatus>,
    pub featured: Option<bool>,
    #[serde(default)]
    pub images: Vec<String>,
    /// one unnamed if no options
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateProduct {
    pub product: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub category: Option<String>,
    pub status: Option<ProductStatus>,
    pub featured: Option<bool>,
    pub is_sample: Option<bool>,
    pub tax_percent: Option<f64>,
    #[serde(default)]
    pub add_images: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddVariants {
    pub product: String,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateVariant {
    pub product: String,
    /// omit to price all
    pub variant: Option<String>,
    pub name: Option<String>,
    pub sku: Option<String>,
    pub price: Option<f64>,
    /// 0 removes
    pub compare_at: Option<f64>,
    pub stock: Option<u32>,
    pub add_stock: Option<i32>,
    pub weight_grams: Option<u32>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reprice {
    /// signed
    pub percent: f64,
    pub category: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveCategory {
    pub name: String,
    pub new_name: Option<String>,
    pub description: Option<String>,
    pub position: Option<i32>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveCoupon {
    pub code: String,
    pub percent_off: Option<u8>,
    pub amount_off: Option<f64>,
    pub free_shipping: Option<bool>,
    pub min_subtotal: Option<f64>,
    pub max_uses: Option<u32>,
    /// YYYY-MM-DD
    pub last_day: Option<String>,
    pub active: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveShipping {
    pub name: String,
    pub description: Option<String>,
    pub price: Option<f64>,
    /// 0 removes
    pub free_over: Option<f64>,
    /// ISO; [] is anywhere
    pub countries: Option<Vec<String>>,
    pub min_weight_grams: Option<u32>,
    pub max_weight_grams: Option<u32>,
    pub is_pickup: Option<bool>,
    pub active: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavePost {
    pub title: String,
    pub new_title: Option<String>,
    pub excerpt: Option<String>,
    pub body: Option<String>,
    pub image_url: Option<String>,
    pub published: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavePolicy {
    #[schemars(extend("enum" = ["terms", "privacy", "returns", "legal"]))]
    pub policy: String,
    pub body: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveService {
    pub name: String,
    pub description: Option<String>,
    pub duration_minutes: Option<u32>,
    pub price: Option<f64>,
    pub capacity: Option<u32>,
    pub active: Option<bool>,
    pub is_sample: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetHours {
    /// omit for all
    pub service: Option<String>,
    /// whole week
    pub hours: Vec<Hours>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateSettings {
    #[schemars(extend("enum" = ["included", "added", "exempt"]))]
    pub tax_mode: Option<String>,
    pub tax_percent: Option<f64>,
    pub tax_note: Option<String>,
    pub pay_on_delivery: Option<bool>,
    pub legal_name: Option<String>,
    pub address: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub registration: Option<String>,
    pub vat_id: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Delete {
    pub what: Deletable,
    pub name: Option<String>,
    pub variant: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: Option<String>,
    pub sku: Option<String>,
    pub price: f64,
    pub compare_at: Option<f64>,
    pub stock: Option<i32>,
    pub weight_grams: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Deletable {
    Product,
    Variant,
    Category,
    Coupon,
    Shipping,
    Post,
    Service,
    Samples,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportFile {
    /// attachment:ID
    pub file: String,
    /// overwrite existing
    #[serde(default)]
    pub update: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CopyImages {
    pub after: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddPhotos {
    /// matched by file name
    pub photos: Vec<PhotoFile>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PhotoFile {
    pub file: String,
    pub name: String,
    pub product: Option<String>,
}
