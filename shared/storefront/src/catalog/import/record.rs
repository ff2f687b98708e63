//! The values of one row. An error is the reason why the row is left out.

use shopwright_checks::text::fold;
use shopwright_protocol::text;
use unicode_normalization::UnicodeNormalization;

use super::{
    columns::{Column, Columns, Field},
    html,
    number::{self, Written},
    sheet::{Cell, Row, Sheet},
};
use crate::catalog::{Currency, NewProduct, NewVariant, ProductStatus};

const MAX_NAME_BYTES: usize = 500;
const MAX_DESCRIPTION_BYTES: usize = 100_000;
const MAX_COUNT: f64 = 1e9;
const AMOUNTS: [Field; 3] = [Field::Price, Field::SalePrice, Field::CompareAt];
const YES: &[&str] =
    &["1", "true", "yes", "y", "x", "oui", "vrai", "si", "verdadero", "ja", "wahr", "continue", "notify"];
const NO: &[&str] = &["0", "false", "no", "n", "non", "faux", "falso", "nein", "falsch", "deny"];
/// WooCommerce marks a draft with -1.
const NOT_PUBLISHED: &[&str] = &[
    "-1",
    "draft",
    "hidden",
    "private",
    "inactive",
    "unlisted",
    "unpublished",
    "brouillon",
    "borrador",
    "entwurf",
    "disabled",
    "pending",
    "inactif",
    "inactivo",
    "inaktiv",
];
const PUBLISHED: &[&str] = &[
    "active",
    "published",
    "publish",
    "public",
    "visible",
    "live",
    "online",
    "enabled",
    "available",
    "in stock",
    "out of stock",
    "sold out",
    "on sale",
    "actif",
    "publie",
    "en ligne",
    "disponible",
    "activo",
    "publicado",
    "aktiv",
    "veroffentlicht",
];
/// What people and programs put in a cell that has no value.
const NOTHING: &[&str] = &["-", "–", "—", "n/a", "#n/a", "na", "null", "nan"];

/// How the numbers of one sheet are written.
#[derive(Clone, Copy)]
pub(super) struct Notation<'a> {
    currency: &'a Currency,
    /// Known if some amount in the sheet shows it, and none contradicts it.
    decimal_mark: Option<char>,
}

impl<'a> Notation<'a> {
    pub(super) fn of(sheet: &Sheet, currency: &'a Currency) -> Self {
        let columns = AMOUNTS.iter().filter_map(|field| sheet.columns.of(*field).first());
        let cells =
            columns.flat_map(|column| sheet.rows.iter().filter_map(|row| row.cells.get(column.index)));
        let mut marks = cells
            .filter(|cell| cell.number.is_none())
            .filter_map(|cell| Written::new(&cell.text)?.decimal_mark());
        let decimal_mark = marks.next().filter(|first| marks.all(|mark| mark == *first));
        Self { currency, decimal_mark }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub(super) row: &'a Row,
    pub(super) columns: &'a Columns,
    pub(super) notation: Notation<'a>,
}

impl<'a> Record<'a> {
    fn cells(self, field: Field) -> impl Iterator<Item = (&'a Column, &'a Cell)> {
        let cells = self
            .columns
            .of(field)
            .iter()
            .filter_map(|column| Some((column, self.row.cells.get(column.index)?)));
        cells.filter(|(_, cell)| {
            !cell.text.is_empty() && !NOTHING.iter().any(|it| cell.text.eq_ignore_ascii_case(it))
        })
    }

    /// Of several columns only the best is read, so that a gap in "Price" is never filled from "Unit price".
    fn cell(self, field: Field) -> Option<(&'a Column, &'a Cell)> {
        let best = self.columns.of(field).first()?;
        self.cells(field).next().filter(|(column, _)| column.index == best.index)
    }

    pub(super) fn text(self, field: Field) -> Option<String> {
        self.cell(field).map(|(_, cell)| tidy(&cell.text))
    }

    fn flag(self, field: Field) -> Option<bool> {
        let word = word(self.cell(field)?.1);
        YES.contains(&word.as_str()).then_some(true).or(NO.contains(&word.as_str()).then_some(false))
    }

    pub(super) fn is_woocommerce(self) -> bool {
        self.columns.has(Field::Parent)
            || (self.columns.has(Field::InStock) && self.columns.has(Field::SaleDate))
    }

    pub(super) fn has_type(self, wanted: &str) -> bool {
        self.is_woocommerce()
            && self.text(Field::Type).is_some_and(|types| fold(&types).split(' ').any(|it| it == wanted))
    }

    pub(super) fn has_option(self) -> bool {
        self.cells(Field::Option).next().is_some()
    }

    /// Whether the row says anything of something to sell, and not only of its product.
    pub(super) fn has_variant(self) -> bool {
        let fields = [Field::Price, Field::SalePrice, Field::Sku, Field::Option];
        !self.has_type("variable") && fields.iter().any(|field| self.cells(*field).next().is_some())
    }

    /// The product without its slug, images and variants.
    pub(super) fn product(self) -> Result<NewProduct, String> {
        let name = self.text(Field::Name).ok_or("the product has no name")?;
        if self.has_type("external") || self.has_type("grouped") || self.flag(Field::GiftCard) == Some(true) {
            return Err(format!(
                "{name:?} is a gift card, a group or a link to another shop, which this shop cannot sell"
            ));
        }
        if ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt"]
            .contains(&fold(&name).as_str())
            && self.text(Field::Sku).is_none()
        {
            return Err(format!("{name:?} looks like a sum; if it is a product, give it a SKU"));
        }
        let description = self.cells(Field::Description).next().map(|(_, cell)| cell.text.as_str());
        if name.len() > MAX_NAME_BYTES || description.is_some_and(|text| text.len() > MAX_DESCRIPTION_BYTES) {
            return Err(format!(
                "the name is over {MAX_NAME_BYTES} bytes, or the description over {MAX_DESCRIPTION_BYTES}"
            ));
        }
        let unescaped =
            |text: &str| if self.is_woocommerce() { text.replace("\\n", "\n") } else { text.to_owned() };
        Ok(NewProduct {
            name: html::one_line(&html::to_markdown(&name)),
            description: description
                .map(|text| html::to_markdown(&unescaped(text)))
                .filter(|text| !text.is_empty()),
            category: self.category(),
            status: self.status()?,
            featured: self.flag(Field::Featured),
            ..NewProduct::default()
        })
    }

    /// The last part of the first path, as in "Clothing > Hoodies, Sale".
    fn category(self) -> Option<String> {
        let (own_type, listed) = (self.text(Field::Type), self.text(Field::Category));
        let paths = match (self.is_woocommerce(), self.columns.has(Field::Handle)) {
            (true, _) => listed?.replace("\\,", "\0").split(',').next()?.replace('\0', ","),
            (_, true) => own_type.or(listed)?,
            _ => listed.or(own_type)?,
        };
        let name = paths.rsplit('>').next()?.trim().replace("&amp;", "&");
        (!["", "uncategorized"].contains(&fold(&name).as_str())).then_some(name)
    }

    pub(super) fn status(self) -> Result<ProductStatus, String> {
        let mut status = ProductStatus::Active;
        for (column, cell) in self.cells(Field::Status) {
            match word(cell).as_str() {
                "archived" | "discontinued" | "archive" | "archivado" | "archiviert" => {
                    return Ok(ProductStatus::Archived);
                }
                word if NO.contains(&word) || NOT_PUBLISHED.contains(&word) => status = ProductStatus::Draft,
                word if YES.contains(&word) || PUBLISHED.contains(&word) => {}
                _ => return Err(fault(column, cell, "is no known status; write active, draft or archived")),
            }
        }
        Ok(status)
    }

    /// Web addresses, and the names of files.
    pub(super) fn images(self) -> Vec<String> {
        let mut images = Vec::new();
        for (_, cell) in self.cells(Field::Image) {
            // An address may hold a comma, and a file's name a space.
            let list = if is_address(&cell.text) {
                cell.text
                    .replace(",http", " http")
                    .replace(";http", " http")
                    .replace("|http", " http")
                    .replace(char::is_whitespace, "\n")
            } else {
                cell.text.replace([',', ';', '|'], "\n")
            };
            let parts = list.lines().map(|part| part.trim().trim_end_matches([',', ';', '|']));
            images.extend(parts.filter(|part| !part.is_empty()).map(String::from));
        }
        images
    }

    pub(super) fn variant(self, notes: &mut impl Extend<&'static str>) -> Result<NewVariant, String> {
        let (regular, mut sale) = (self.amount(Field::Price)?, self.amount(Field::SalePrice)?);
        if sale.is_some() && regular.is_some() && self.cells(Field::SaleDate).next().is_some() {
            notes.extend(["Sale prices with dates were left out, since the shop does not schedule sales."]);
            sale = None;
        }
        // Beside a regular price, a sale price of 0 is a spreadsheet's way of saying that there is no sale.
        let sale = sale.filter(|sale| regular.is_none_or(|regular| (1..regular).contains(sale)));
        let price_minor = sale.or(regular).ok_or("there is no price")?;
        let compare_at_minor =
            self.amount(Field::CompareAt)?.or(regular).filter(|earlier| *earlier > price_minor);

        let options = self.cells(Field::Option).map(|(_, cell)| tidy(&cell.text));
        let is_choice = |option: &String| option != "Default Title" && !self.has_type("simple");
        Ok(NewVariant {
            name: options.filter(is_choice).collect::<Vec<_>>().join(" / "),
            sku: self.sku()?,
            price_minor,
            compare_at_minor,
            stock: self.stock(notes)?,
            weight_grams: self.weight(notes)?,
        })
    }

    fn sku(self) -> Result<Option<String>, String> {
        let Some((column, cell)) = self.cell(Field::Sku) else { return Ok(None) };
        // Exports guard a code from spreadsheets as '007 or ="007".
        let sku = tidy(cell.text.strip_prefix("=\"").map_or(&cell.text, |code| code.trim_end_matches('"')));
        if sku.contains("E+") && sku.replace(',', ".").parse::<f64>().is_ok() {
            return Err(fault(
                column,
                cell,
                "is a code that a spreadsheet has rounded; format the column as text",
            ));
        }
        Ok(Some(sku.trim_start_matches('\'').to_owned())
            .filter(|sku| !sku.is_empty() && sku.len() <= MAX_NAME_BYTES))
    }

    fn amount(self, field: Field) -> Result<Option<i64>, String> {
        let Some((column, cell)) = self.cell(field) else { return Ok(None) };
        let Notation { currency, decimal_mark } = self.notation;
        let fault = |why: &str| fault(column, cell, why);
        let written = Written::new(&cell.text).ok_or_else(|| fault("is not a number"))?;
        let named = self.text(Field::Currency).unwrap_or_default();
        let may_be_money =
            |unit: &str| *currency != Currency::undecided() && (unit == named || number::may_be_money(unit));
        let is_other =
            |unit: &&String| number::is_in(unit, currency).map_or_else(|| may_be_money(unit), |is_in| !is_in);
        if let Some(other) =
            [&written.unit, &column.unit, &named].into_iter().filter(|unit| !unit.is_empty()).find(is_other)
        {
            return Err(fault(&format!("is in {}, and the shop sells in {currency}", other.to_uppercase())));
        }
        if !written.unit.is_empty() && number::is_in(&written.unit, currency).is_none() {
            return Err(fault(&format!("is not a plain amount in {currency}")));
        }
        let major = match cell.number {
            // A formula's result, which the sheet shows rounded.
            Some(exact) => {
                Ok((exact * currency.units() as f64 * (1.0 + f64::EPSILON)).round() / currency.units() as f64)
            }
            None if currency.decimals() == 0 => written.whole_value(),
            None => written.value(decimal_mark),
        };
        let minor = currency.minor_of(major.map_err(|why| fault(&why))?);
        minor.map(Some).map_err(|error| fault(&format!("cannot be charged. {}", error.message)))
    }

    fn stock(self, notes: &mut impl Extend<&'static str>) -> Result<Option<i32>, String> {
        let is_untracked = self.columns.has(Field::StockTracker) && self.cell(Field::StockTracker).is_none();
        if is_untracked || self.flag(Field::Backorders) == Some(true) {
            return Ok(None);
        }
        // A sheet's own "In stock" column may hold counts, where WooCommerce's holds a yes or no.
        let counts =
            self.cell(Field::InStock).filter(|_| !self.is_woocommerce() && !self.columns.has(Field::Stock));
        let Some((column, cell)) = self.cell(Field::Stock).or(counts) else {
            return Ok((self.flag(Field::InStock) == Some(false)).then_some(0));
        };
        let Some(written) = Written::new(&cell.text) else {
            return match fold(&cell.text).as_str() {
                "parent" => {
                    notes.extend(["Stock that variants shared is not counted. Give each its own in /admin."]);
                    Ok(None)
                }
                word if YES.contains(&word) || ["in stock", "unlimited"].contains(&word) => Ok(None),
                word if NO.contains(&word) || ["out of stock", "sold out"].contains(&word) => Ok(Some(0)),
                _ => Err(fault(column, cell, "is not a number; leave it empty if stock is not counted")),
            };
        };
        match cell.number.map_or_else(|| written.whole_value(), Ok) {
            Ok(count) if count.fract() == 0.0 && count < MAX_COUNT => Ok(Some(count.max(0.0) as i32)),
            _ => Err(fault(column, cell, "is not a whole number")),
        }
    }

    fn weight(self, notes: &mut impl Extend<&'static str>) -> Result<Option<i32>, String> {
        let Some((column, cell)) = self.cell(Field::Weight) else { return Ok(None) };
        let written = Written::new(&cell.text).ok_or_else(|| fault(column, cell, "is not a number"))?;
        let heading = fold(&column.heading);
        let unit = [&written.unit, &column.unit, heading.rsplit(' ').next().unwrap_or_default()];
        let Some(grams) = unit.into_iter().find_map(number::grams_in) else {
            notes.extend([
                "Weights with no unit were left out. Head the column \"Weight (g)\" or \"Weight (kg)\".",
            ]);
            return Ok(None);
        };
        let read =
            || if grams == 1.0 { written.whole_value() } else { written.value(self.notation.decimal_mark) };
        match cell.number.map_or_else(read, Ok).map(|weight| (weight * grams).round()) {
            Ok(weight) if (0.0..MAX_COUNT).contains(&weight) => Ok(Some(weight as i32)),
            Ok(_) => Err(fault(column, cell, "is out of range")),
            Err(why) => Err(fault(column, cell, &why)),
        }
    }
}

/// A cell that is a yes, a no or a state, in the one spelling that the lists above have.
fn word(cell: &Cell) -> String {
    let number = cell.text.trim_start_matches('\'').replace(',', ".").parse::<f64>();
    number.map_or_else(|_| fold(&cell.text), |number| number.to_string())
}

fn tidy(text: &str) -> String {
    html::one_line(text).nfc().collect()
}

fn fault(column: &Column, cell: &Cell, why: &str) -> String {
    format!("{:?} under {:?} {why}", text::head(&cell.text, 40), text::head(&column.heading, 40))
}

pub(super) fn is_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}
