//! Reads products from Shopify's and WooCommerce's exports, and from an ordinary spreadsheet.
//!
//! A row that cannot be read for certain is left out and named; the others go in. Since importing adds only
//! what the catalog lacks, the mended file can simply be imported again.

mod assembly;
mod columns;
mod html;
mod number;
mod record;
mod sheet;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{Error, Result, text};
use utoipa::ToSchema;

use super::{
    Currency, NewProduct, Plan,
    plan::Risk,
    product::{self, Existing},
};

pub const MAX_FILE_BYTES: usize = 50 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Import {
    pub products: Vec<NewProduct>,
    /// The files that the sheet names as pictures, in the order of their galleries.
    pub photos: Vec<NamedPhoto>,
    /// The rows that were left out.
    pub problems: Vec<Problem>,
    /// What the shop holds differently from the file, or not at all.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportProblem)]
pub struct Problem {
    /// In a workbook, the sheet's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The line of a CSV file on which the row starts, or the row of a sheet. Counted from 1.
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NamedPhoto {
    /// As the sheet wrote it, with `/` between folders.
    pub file: String,
    /// A SKU, or else the product's slug.
    pub product: String,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => write!(f, "Sheet {sheet:?}, row {}: {}", self.line, self.message),
            None => write!(f, "Line {}: {}", self.line, self.message),
        }
    }
}

/// Reads a CSV file or an xlsx workbook, whose prices must be in `currency`.
pub fn read(file: &[u8], currency: &Currency) -> Result<Import> {
    ensure_fits(file.len() as u64)?;
    let mut catalog = assembly::Catalog::default();
    for sheet in sheet::read(file)? {
        catalog.add(&sheet, currency);
    }
    let import = catalog.finish();
    if import.products.is_empty() && import.problems.is_empty() {
        return Err(Error::invalid("no_products", "The file has column headings but no products")
            .hint("Put one product, or one variant, on each row below them."));
    }
    Ok(import)
}

impl Import {
    /// Adds what the catalog lacks. With `update`, the products that it has also take the file's text, prices
    /// and stock, as counted at `now`.
    pub fn plan(&self, update: bool, now: Timestamp) -> Plan {
        let existing = if update { Existing::Update } else { Existing::Extend };
        let (statements, mut input) = product::addition(&self.products, existing);
        input["counted_at"] = json!(now);
        let verb = if update { "Import and update" } else { "Import" };
        let plan =
            Plan::new(format!("{verb} {}", text::count(self.products.len(), "product")), &statements, input);
        Plan { risk: if update { Risk::NeedsApproval } else { Risk::None }, ..plan }
    }
}

pub fn ensure_fits(file_bytes: u64) -> Result<()> {
    if file_bytes > MAX_FILE_BYTES as u64 {
        return Err(too_large(format_args!("over {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}

fn too_large(how: impl Display) -> Error {
    Error::too_large("import_too_large", format_args!("The file is too large to import: {how}"))
        .hint("Split it into smaller files, and import each.")
}
