//! Gathers rows into products. Shopify ties a product's rows by a handle, WooCommerce by a parent, and an
//! ordinary sheet by repeating the name or leaving it empty.

use std::collections::{BTreeSet, HashMap, HashSet};

use shopwright_protocol::text;

use super::{
    Import, NamedPhoto, Problem,
    columns::Field,
    record::{Notation, Record, is_address},
    sheet::Sheet,
};
use crate::catalog::{Currency, NewProduct, ProductStatus, slug};

const MAX_VARIANTS: usize = 2_048;

#[derive(Default)]
pub(super) struct Catalog {
    entries: Vec<Entry>,
    by_key: HashMap<String, usize>,
    slugs: HashSet<String>,
    /// Each SKU's product and line.
    skus: HashMap<String, (usize, usize)>,
    problems: Vec<Problem>,
    notes: BTreeSet<&'static str>,
    unread_columns: Vec<String>,
}

struct Entry {
    product: NewProduct,
    /// Reported if the product ends with no variant, unless one of its rows was reported already.
    lacks_price: Option<Problem>,
}

impl Catalog {
    pub(super) fn add(&mut self, sheet: &Sheet, currency: &Currency) {
        let notation = Notation::of(sheet, currency);
        let records = sheet.rows.iter().map(|row| Record { row, columns: &sheet.columns, notation });
        // A variation may come before its parent.
        let (variations, others): (Vec<_>, Vec<_>) = records.partition(|record| record.has_type("variation"));
        let (usual_width, first_problem) = (usual_width(sheet), self.problems.len());
        let mut previous = None;
        for record in others.into_iter().chain(variations) {
            let problem = |message| Problem { sheet: sheet.name.clone(), line: record.row.line, message };
            let entry = fits(record, usual_width).and_then(|()| self.entry_for(record, previous, problem));
            previous = entry.as_ref().ok().copied();
            if let Err(message) = entry.and_then(|entry| self.extend(entry, record)) {
                self.problems.push(problem(message));
                if let Some(entry) = previous {
                    self.entries[entry].lacks_price = None;
                }
            }
        }
        let unpriced = self.entries.iter_mut().filter(|entry| entry.product.variants.is_empty());
        self.problems.extend(unpriced.filter_map(|entry| entry.lacks_price.take()));
        self.problems[first_problem..].sort_by_key(|problem| problem.line);

        let has_values = |index: usize| {
            sheet.rows.iter().any(|row| row.cells.get(index).is_some_and(|it| !it.text.is_empty()))
        };
        let unread = sheet.columns.unknown.iter().filter(|column| has_values(column.index));
        self.unread_columns.extend(unread.map(|column| format!("{:?}", text::head(&column.heading, 40))));
    }

    /// The product that the row belongs to, which the row starts if it is new.
    fn entry_for(
        &mut self,
        record: Record,
        previous: Option<usize>,
        problem: impl Fn(String) -> Problem,
    ) -> Result<usize, String> {
        if record.has_type("variation") {
            let parent = record.text(Field::Parent).unwrap_or_default();
            let entry = self.by_key.get(&format!("parent {parent}")).copied();
            return entry.ok_or_else(|| format!("its parent product {parent:?} is not in the file"));
        }
        let handle = record.text(Field::Handle);
        let keys: Vec<String> = match (&handle, record.text(Field::Name)) {
            (Some(handle), _) => vec![format!("handle {handle}")],
            (None, Some(_)) if record.is_woocommerce() => {
                let names = [record.text(Field::Id).map(|id| format!("id:{id}")), record.text(Field::Sku)];
                names.into_iter().flatten().map(|name| format!("parent {name}")).collect()
            }
            (None, Some(name)) => vec![format!("name {}", name.to_lowercase())],
            (None, None) => {
                let continues = previous.filter(|_| record.has_option());
                return continues.ok_or_else(|| "the product has no name".into());
            }
        };
        if let Some(&entry) = keys.first().and_then(|key| self.by_key.get(key)) {
            return Ok(entry);
        }

        let mut product = record.product()?;
        let wanted = slug(handle.as_ref().unwrap_or(&product.name));
        // A SKU tells two products of one name apart wherever they stand in the file; a line number is the last resort.
        let suffixes = record
            .text(Field::Sku)
            .into_iter()
            .chain([record.row.line.to_string(), format!("n{}", self.entries.len())]);
        let mut candidates =
            [wanted.clone()].into_iter().chain(suffixes.map(|it| format!("{wanted}-{}", slug(&it))));
        product.slug =
            candidates.find(|slug| self.slugs.insert(slug.clone())).ok_or("its address is taken")?;

        self.by_key.extend(keys.into_iter().map(|key| (key, self.entries.len())));
        let lacks_price = Some(problem(format!("{:?} has no price", product.name)));
        self.entries.push(Entry { product, lacks_price });
        Ok(self.entries.len() - 1)
    }

    fn extend(&mut self, entry: usize, record: Record) -> Result<(), String> {
        let product = &mut self.entries[entry].product;
        product.images.extend(record.images());
        if !record.has_variant() {
            return Ok(());
        }
        if record.has_type("variation") && record.status()? != ProductStatus::Active {
            self.notes.insert("Variations that were switched off were left out.");
            return Ok(());
        }
        let mut variant = record.variant(&mut self.notes)?;
        if let Some((sku, &(owner, line))) = variant.sku.as_ref().and_then(|sku| self.skus.get_key_value(sku))
        {
            if owner != entry || variant.name.is_empty() {
                return Err(format!("the SKU {sku:?} is also on line {line}"));
            }
            self.notes.insert("Where variants shared a SKU, only the first one keeps it.");
            variant.sku = None;
        }
        let is_taken =
            |name: &str| product.variants.iter().any(|other| other.name.eq_ignore_ascii_case(name));
        if is_taken(&variant.name) && (variant.sku.is_none() || !variant.name.is_empty()) {
            let name = format!("{} {}", product.name, variant.name);
            return Err(format!(
                "{:?} is in the file twice; give each a variant or SKU of its own",
                name.trim()
            ));
        }
        if product.variants.len() >= MAX_VARIANTS {
            return Err(format!("{:?} has over {MAX_VARIANTS} variants", product.name));
        }
        self.skus.extend(variant.sku.clone().map(|sku| (sku, (entry, record.row.line))));
        product.variants.push(variant);
        Ok(())
    }

    pub(super) fn finish(self) -> Import {
        let mut products: Vec<NewProduct> = self.entries.into_iter().map(|entry| entry.product).collect();
        products.retain(|product| !product.variants.is_empty());
        let mut photos = Vec::new();
        for product in &mut products {
            let mut seen = HashSet::new();
            product.images.retain(|url| seen.insert(url.clone()));
            let key =
                product.variants.iter().find_map(|variant| variant.sku.as_ref()).unwrap_or(&product.slug);
            photos.extend(
                product
                    .images
                    .extract_if(.., |image| !is_address(image))
                    .map(|path| NamedPhoto { file: path.replace('\\', "/"), product: key.clone() }),
            );
            // A buyer must be able to tell variants apart.
            if let several @ [_, _, ..] = product.variants.as_mut_slice() {
                for variant in several.iter_mut().filter(|variant| variant.name.is_empty()) {
                    variant.name = variant.sku.clone().unwrap_or_else(|| product.name.clone());
                }
            }
        }
        let mut notes: Vec<String> = self.notes.into_iter().map(str::to_owned).collect();
        if !self.unread_columns.is_empty() {
            notes.push(format!("These columns were not read: {}.", self.unread_columns.join(", ")));
        }
        Import { products, photos, problems: self.problems, notes }
    }
}

/// `None` for a workbook, whose cells cannot shift, whatever stands beside the table.
fn usual_width(sheet: &Sheet) -> Option<usize> {
    let mut widths: Vec<usize> = sheet.rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().filter(|_| sheet.name.is_none())
}

/// A row with a cell too many has been shifted, most often by the comma in a price.
fn fits(record: Record, usual_width: Option<usize>) -> Result<(), String> {
    let Some(usual_width) = usual_width else { return Ok(()) };
    let (cells, width) = (&record.row.cells, record.columns.width);
    let spills =
        cells.iter().skip(width).any(|cell| !cell.text.is_empty()) || cells.len() > width.max(usual_width);
    if spills {
        let count = cells.len();
        return Err(format!(
            "it has {count} cells under {width} headings; put quotation marks around a value that holds the separator"
        ));
    }
    Ok(())
}
