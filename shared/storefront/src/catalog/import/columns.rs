//! What each column holds, by its heading in English, French, Spanish or German.

use std::{collections::HashMap, sync::LazyLock};

use shopwright_checks::text::fold;
use shopwright_protocol::{Error, Result};

use super::sheet::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Name,
    Handle,
    Id,
    Parent,
    Type,
    Description,
    Category,
    Status,
    Featured,
    Image,
    Option,
    Sku,
    Price,
    SalePrice,
    SaleDate,
    CompareAt,
    Currency,
    Stock,
    InStock,
    StockTracker,
    Backorders,
    Weight,
    GiftCard,
}

/// Of two columns for one field, the heading that is earlier here wins. Digits in a heading are ignored.
const HEADINGS: &[(Field, &str)] = &[
    (
        Field::Name,
        "product name, product title, item name, title, name, product, item, nom du produit, nom, titre, produit, \
         designation, libelle, nombre del producto, nombre, titulo, producto, articulo, produktname, artikelname, \
         bezeichnung, artikelbezeichnung, titel, produkt, artikel, article",
    ),
    (Field::Handle, "handle, url handle, slug"),
    (Field::Id, "id"),
    (Field::Parent, "parent, superior, ubergeordnetes produkt"),
    (Field::Type, "type, product type, tipo, typ"),
    (
        Field::Description,
        "body html, description, product description, descripcion, beschreibung, descriptif, details, \
         short description, description courte, descripcion corta, kurzbeschreibung",
    ),
    (
        Field::Category,
        "category, categories, collection, categorie, categoria, categorias, kategorie, kategorien, \
         warengruppe, product category",
    ),
    (
        Field::Status,
        "status, published, published on online store, active, statut, publie, actif, publicado, activo, \
         veroffentlicht, aktiv",
    ),
    (Field::Featured, "featured, is featured, mis en avant, destacado, esta destacado, ist hervorgehoben"),
    (
        Field::Image,
        "image, images, image src, image url, image link, product image url, variant image, variant image url, \
         photo, photos, picture, imagen, imagenes, foto, bild, bilder",
    ),
    (
        Field::Option,
        "option value, attribute value s, variant, variant name, variation, option, size, colour, color, \
         flavour, flavor, variante, taille, couleur, talla, tamano, grosse, farbe, valeur s de l attribut, \
         valor es del atributo, attribut wert e",
    ),
    (
        Field::Sku,
        "variant sku, sku, ugs, product code, item code, item number, item no, artikelnummer, artikel nr, art nr, \
         artikelnr, reference, ref, referencia, code, codigo",
    ),
    (
        Field::Price,
        "variant price, regular price, price, retail price, selling price, unit price, price incl vat, \
         tarif regulier, prix ttc, prix de vente, prix, prix unitaire, tarif, precio normal, precio, pvp, \
         precio de venta, regularer preis, verkaufspreis, preis, bruttopreis, preis brutto, einzelpreis",
    ),
    (
        Field::SalePrice,
        "sale price, tarif promo, prix promo, precio rebajado, precio de oferta, angebotspreis",
    ),
    (
        Field::SaleDate,
        "date sale price starts, date sale price ends, date de debut de promo, date de fin de promo, \
         datum an dem angebotspreis beginnt, datum an dem angebotspreis endet, dia en que empieza el precio rebajado, \
         dia en que termina el precio rebajado",
    ),
    (
        Field::CompareAt,
        "variant compare at price, compare at price, compare at, old price, was, prix barre, precio anterior, streichpreis",
    ),
    (Field::Currency, "currency, currency code, devise, moneda, wahrung"),
    (
        Field::Stock,
        "variant inventory qty, inventory quantity, stock, stock quantity, quantity in stock, inventory, quantity, \
         qty, on hand, quantite, inventario, existencias, cantidad, lagerbestand, bestand, lager, menge, anzahl",
    ),
    (Field::InStock, "in stock, en stock, en inventario, vorratig, auf lager"),
    (Field::StockTracker, "variant inventory tracker, inventory tracker"),
    (Field::Backorders, "variant inventory policy, continue selling when out of stock, backorders allowed"),
    (Field::Weight, "variant grams, grams, weight value, weight, poids, peso, gewicht"),
    (Field::GiftCard, "gift card"),
];

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) index: usize,
    pub(super) heading: String,
    /// What follows the name, as in "Weight (kg)" or "Price EUR".
    pub(super) unit: String,
    rank: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    by_field: HashMap<Field, Vec<Column>>,
    pub(super) unknown: Vec<Column>,
    pub(super) width: usize,
}

impl Columns {
    pub(super) fn from_headings(cells: &[Cell]) -> Self {
        let mut columns = Self { width: cells.len(), ..Self::default() };
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            let column =
                |rank, unit: &str| Column { index, heading: cell.text.clone(), unit: unit.to_owned(), rank };
            match recognise(&cell.text) {
                Some((field, rank, unit)) => {
                    columns.by_field.entry(field).or_default().push(column(rank, unit))
                }
                None => columns.unknown.push(column(0, "")),
            }
        }
        // Options keep the order of their columns, which is the order of a variant's name.
        for (_, same) in columns.by_field.iter_mut().filter(|(field, _)| **field != Field::Option) {
            same.sort_by_key(|column| column.rank);
        }
        columns
    }

    /// Best first.
    pub(super) fn of(&self, field: Field) -> &[Column] {
        self.by_field.get(&field).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has(&self, field: Field) -> bool {
        !self.of(field).is_empty()
    }

    pub(super) fn known(&self) -> usize {
        self.by_field.len()
    }

    pub(super) fn are_enough(&self) -> bool {
        self.has(Field::Name) && (self.has(Field::Price) || self.has(Field::SalePrice))
    }

    /// Refuses to choose between two columns of prices with one name.
    pub(super) fn checked(self) -> Result<Self> {
        match self.of(Field::Price) {
            [first, second, ..] if first.rank == second.rank => Err(Error::invalid(
                "two_prices",
                format_args!("Both {:?} and {:?} could be the selling price", first.heading, second.heading),
            )
            .hint("Rename or remove the one that is not.")),
            _ => Ok(self),
        }
    }
}

/// A heading's field, its rank there, and its unit.
fn recognise(heading: &str) -> Option<(Field, usize, &str)> {
    static BY_NAME: LazyLock<HashMap<String, (Field, usize)>> = LazyLock::new(|| {
        let ranked = |&(field, names): &(Field, &'static str)| {
            names.split(',').enumerate().map(move |(rank, name)| (letters(name), (field, rank)))
        };
        HEADINGS.iter().flat_map(ranked).collect()
    });
    let bracketed = heading
        .split_once(['(', '[', '（'])
        .map(|(name, unit)| (name, unit.trim_end_matches([')', ']', '）', '*', ' '])));
    let last_word = heading.rsplit_once([' ', '_']).filter(|(_, unit)| unit.len() <= 3 || *unit == "grams");
    let last_word =
        last_word.map(|(name, unit)| (name.trim_end_matches(" in").trim_end_matches(" en"), unit));
    let sign = heading.matches(['€', '$', '£', '¥']).next().unwrap_or_default();
    let takes_a_unit =
        |field| matches!(field, Field::Price | Field::SalePrice | Field::CompareAt | Field::Weight);
    let lookup = |(name, unit)| BY_NAME.get(&letters(name)).map(|&(field, rank)| (field, rank, unit));
    lookup((heading, sign))
        .or_else(|| lookup(bracketed?))
        .or_else(|| lookup(last_word?).filter(|(field, ..)| takes_a_unit(*field)))
}

/// So that "Product Name", "product_name" and "ProductName" are one heading.
fn letters(heading: &str) -> String {
    fold(heading).chars().filter(|c| c.is_alphabetic()).collect()
}
