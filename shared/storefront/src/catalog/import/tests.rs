use std::io::{Cursor, Write};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::catalog::ProductStatus;

fn read_in(currency: &str, file: impl AsRef<[u8]>) -> Result<Import> {
    read(file.as_ref(), &Currency::new(currency).unwrap())
}

/// One line for each variant: slug, variant, SKU, price, earlier price, stock.
fn variants(import: &Import) -> Vec<String> {
    let shown = |value: Option<String>| value.unwrap_or_default();
    let lines = import.products.iter().flat_map(|product| {
        product.variants.iter().map(move |it| {
            let (sku, was) = (shown(it.sku.clone()), shown(it.compare_at_minor.map(|was| was.to_string())));
            let stock = shown(it.stock.map(|stock| stock.to_string()));
            format!("{}|{}|{sku}|{}|{was}|{stock}", product.slug, it.name, it.price_minor)
        })
    });
    lines.collect()
}

fn problems(import: &Import) -> Vec<String> {
    import.problems.iter().map(Problem::to_string).collect()
}

const SHOPIFY: &str = "\
Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,\
Variant Grams,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,\
Variant Compare At Price,Image Src,Gift Card,Price / Canada,Status
apron,Linen apron,\"<p>Washed
linen.</p>\",Us,Kitchen,TRUE,Size,S,Colour,Sand,'007,250,shopify,4,deny,39.00,49.00,https://cdn.test/1.jpg,FALSE,55.00,active
apron,,,,,,,M,,Sand,008,260,shopify,-2,deny,39.00,,,,,
apron,,,,,,,,,,,,,,,,,https://cdn.test/2.jpg,,,
spoon,Spoon,,Us,,TRUE,Title,Default Title,,,,0,,0,deny,8.50,,,FALSE,,draft
card,Gift card,,Us,,TRUE,Title,Default Title,,,,0,,0,deny,25.00,,,TRUE,,active
";

const WOOCOMMERCE: &str = "\
ID,Type,SKU,Name,Published,Is featured?,Description,Date sale price ends,In stock?,Stock,Weight (kg),Sale price,\
Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s)
12,variation,,Tea - 100 g,1,0,,,1,7,0.1,5,6,,,id:10,Size,100 g
10,variable,,Tea,1,1,Green.\\n\\nMild.,,1,,,,,\"Drinks > Tea\\, loose, Sale\",\"https://a.test/1.jpg, https://a.test/2.jpg\",,Size,\"100 g, 1 kg\"
13,variation,T-1K,Tea - 1 kg,1,0,,2020-01-31,0,,1,30,45,,,id:10,Size,1 kg
14,\"simple, virtual\",POT,Pot,'-1,0,,,1,,,,20,Uncategorized,,,Colour,Blue
15,variation,,Cup - Red,1,0,,,1,,,,9,,,CUP,Colour,Red
";

const PLAIN: &str = "Name,SKU,Price,Stock\nCafé mug,M-1,19.99,3\nVase,V-1,1250.50,\n";

#[test]
fn reads_shopifys_export() {
    let import = read_in("USD", SHOPIFY).unwrap();
    assert_eq!(
        variants(&import),
        ["apron|S / Sand|007|3900|4900|4", "apron|M / Sand|008|3900||0", "spoon|||850||"]
    );
    let [apron, spoon] = &import.products[..] else { panic!() };
    assert_eq!(
        (apron.description.as_deref(), apron.category.as_deref()),
        (Some("Washed linen."), Some("Kitchen"))
    );
    assert_eq!((apron.images.len(), apron.variants[1].weight_grams), (2, Some(260)));
    assert_eq!((apron.status, spoon.status), (ProductStatus::Active, ProductStatus::Draft));
    assert!(
        matches!(&problems(&import)[..], [only] if only.starts_with("Line 7: \"Gift card\" is a gift card"))
    );
}

#[test]
fn reads_shopifys_newer_headings() {
    let file = "Title,URL handle,SKU,Option1 name,Option1 value,Price,Compare-at price,Inventory quantity,Weight value (grams)\n\
                Cap,cap,C1,Colour,Red,12.00,15.00,2,80\n,cap,C2,,Blue,12.00,,1,80";
    let import = read_in("USD", file).unwrap();
    assert_eq!(variants(&import), ["cap|Red|C1|1200|1500|2", "cap|Blue|C2|1200||1"]);
    assert_eq!(import.products[0].variants[0].weight_grams, Some(80));
}

#[test]
fn reads_woocommerces_export() {
    let import = read_in("EUR", WOOCOMMERCE).unwrap();
    let resaved =
        WOOCOMMERCE.replace("variation", "Variation").replace("'-1", "0.0").replace("(kg)", "（kg）");
    assert_eq!(read_in("EUR", resaved).unwrap(), import);
    assert_eq!(variants(&import), ["tea|100 g||500|600|7", "tea|1 kg|T-1K|4500||0", "pot||POT|2000||"]);
    let [tea, pot] = &import.products[..] else { panic!() };
    assert_eq!(
        (tea.description.as_deref(), tea.category.as_deref()),
        (Some("Green.\n\nMild."), Some("Tea, loose"))
    );
    assert_eq!((tea.featured, tea.images.len(), tea.variants[0].weight_grams), (Some(true), 2, Some(100)));
    assert_eq!((pot.status, &pot.category), (ProductStatus::Draft, &None));
    assert_eq!(problems(&import), ["Line 6: its parent product \"CUP\" is not in the file"]);
    assert!(import.notes.iter().any(|note| note.starts_with("Sale prices with dates")));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = read_in("EUR", PLAIN).unwrap();
    assert_eq!(variants(&clean), ["cafe-mug||M-1|1999||3", "vase||V-1|125050||"]);
    let utf16 =
        format!("\u{feff}{}", PLAIN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        utf16,
        format!("\u{feff}{}\u{1a}", PLAIN.replace('\n', "\r\n")).into_bytes(),
        PLAIN.replace('\n', ",,\r").into(),
        format!("Price list\nSpring, 2030\n,,,\n\n{PLAIN}\n,,,\nName,SKU,Price,Stock").into(),
        PLAIN.replace('é', "e\u{301}").replace(',', " , ").into(),
        "sep=;\nBestand;Preis (€);Artikel-Nr.;Bezeichnung\n3,0;19,99 €;M-1;Café mug\n-;1.250,50 €;V-1;Vase"
            .into(),
        "product_name,Réf.,PRIX TTC,Qty\nCafé\u{a0}mug,M-1,\"19,99\",3 pcs\nVase,V-1,\"1 250,5\"".into(),
    ] {
        assert_eq!(read_in("EUR", &file).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn rows_of_one_name_or_with_none_are_variants() {
    let file = "Product,Size,Colour,Price\nTee,S,Red,10\ntee,M,Red,10\n,L,Red,12\nC,,,1\nC++,,,2";
    assert_eq!(
        variants(&read_in("EUR", file).unwrap()),
        ["tee|S / Red||1000||", "tee|M / Red||1000||", "tee|L / Red||1200||", "c|||100||", "c-6|||200||"]
    );
}

#[test]
fn each_bad_row_is_named_by_its_line_and_the_rest_go_in() {
    let file = "Name,SKU,Price,Stock\r\n\"Two\r\nlines\",A,5,\r\n\r\nB,B,ask,\r\nC,C,-5,\r\nD,D,$5,\r\nE,E,5,2.5\r\n\
                F,A,5,\r\n,G,5,\r\nH,,,\r\nI,I,12,50,\r\nJ,4.01E+12,5,\r\nK,K,\"1,250\",\r\nL,L,12k,\r\nTotal,,99,\r\nZ,Z,7,";
    let import = read_in("EUR", file).unwrap();
    assert_eq!(variants(&import), ["two-lines||A|500||", "z||Z|700||"]);
    let causes = [
        "not a number",
        "is negative",
        "is in $, and the shop sells in EUR",
        "not a whole number",
        "also on line 2",
        "has no name",
        "has no price",
        "5 cells under 4 headings",
        "rounded",
        "could be 1.25 or 1250",
        "not a plain amount",
        "looks like a sum",
    ];
    assert_eq!(import.problems.len(), causes.len(), "{:#?}", problems(&import));
    for ((problem, cause), line) in import.problems.iter().zip(causes).zip(5..) {
        assert!(problem.line == line && problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn an_unknown_currency_or_status_is_never_guessed() {
    for (file, why) in [
        ("Name,Price,Currency\nMug,1500,KES", "is in KES"),
        ("Name,Price (KES)\nMug,1500", "is in KES"),
        ("Name,Price (cents)\nMug,1500", "is in CENTS"),
        ("Name,Price,Status\nMug,15,on hold", "is no known status"),
    ] {
        let problems = problems(&read_in("EUR", file).unwrap());
        assert!(problems.len() == 1 && problems[0].contains(why), "{problems:?}");
    }
    let read = read_in("EUR", "Nom;Prix (TTC);Statut\nTasse;15;Inactif\nBol;9;Publié").unwrap();
    let statuses = Vec::from_iter(read.products.iter().map(|product| product.status));
    assert_eq!(statuses, [ProductStatus::Draft, ProductStatus::Active]);
}

#[test]
fn a_mark_before_three_digits_is_read_by_the_currency_and_the_other_prices() {
    let first = |currency, prices: &str| {
        let import = read_in(currency, format!("Name;Price\nA;{prices}")).unwrap();
        import.products.iter().find(|it| it.name == "A").map(|it| it.variants[0].price_minor)
    };
    assert_eq!(first("JPY", "¥1,200"), Some(1200));
    assert_eq!(first("EUR", "1.200\nB;9,50"), Some(120_000));
    assert_eq!(first("EUR", "1.200\nB;9.50"), Some(120));
    assert_eq!(first("EUR", "1.200\nB;9.50\nC;9,50"), None);
}

fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let each = |entry: fn(usize, &str) -> String| -> String {
        sheets.iter().enumerate().map(|(n, (name, _))| entry(n, name)).collect()
    };
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let listed = each(|n, name| format!(r#"<sheet name="{name}" sheetId="{n}" r:id="s{n}"/>"#));
    let links = each(|n, _| {
        format!(r#"<Relationship Id="s{n}" Type="KIND/worksheet" Target="worksheets/{n}.xml"/>"#)
    });
    let root = r#"<Relationship Id="w" Type="KIND/officeDocument" Target="xl/workbook.xml"/>"#;
    let mut parts = vec![
        ("_rels/.rels".to_owned(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="KIND"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
    ];
    for (n, (_, cells)) in sheets.iter().enumerate() {
        let cell = |(place, value): (&str, &str)| match value.parse::<f64>() {
            Ok(_) => format!(r#"<row><c r="{place}"><v>{value}</v></c></row>"#),
            Err(_) => format!(r#"<row><c r="{place}" t="inlineStr"><is><t>{value}</t></is></c></row>"#),
        };
        let cells: String = cells.split(' ').filter_map(|it| it.split_once('=')).map(cell).collect();
        parts.push((
            format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{cells}</sheetData></worksheet>"),
        ));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.replace("KIND", kind).as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn reads_every_sheet_of_a_workbook_that_has_products() {
    let file = workbook(&[
        ("Notes", "A1=Hello"),
        (
            "Mugs",
            "B2=Spring B4=Name C4=Price D4=SKU B5=Mug C5=23.988 D5=4006381333931 B6=Jug C6=soon XFD1048576=x",
        ),
        ("Vases", "A1=Nom B1=Prix A2=Vase B2=1.005"),
    ]);
    let import = read_in("EUR", file).unwrap();
    assert_eq!(variants(&import), ["mug||4006381333931|2399||", "vase|||101||"]);
    assert_eq!(problems(&import), [r#"Sheet "Mugs", row 6: "soon" under "Price" is not a number"#]);
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    for (file, cause) in [
        (&b""[..], "no row of column headings"),
        (b"Name,Cost\nMug,4", "no column of prices"),
        (b"Name,Price\n", "no products"),
        (b"Name,Price\nCaf\xe9,4", "not UTF-8"),
        (b"Name,Price\nMug,4\n\"Jug,5\nCup,6", "Line 3: a quotation mark"),
        (b"Name,Price (net),Price (gross)\nMug,4,5", "could be the selling price"),
        (b"PK\x03\x04cut", "damaged"),
        (b"\xD0\xCF\x11\xE0", "old or password-protected"),
        (&vec![b'a'; MAX_FILE_BYTES + 1], "over 50 MB"),
    ] {
        let error = read_in("EUR", file).unwrap_err();
        assert!(error.message.contains(cause) && !error.hint.is_empty(), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_row_is_imported_or_named(
        rows in prop::collection::vec(("[a-cé+ ]{0,2}", "[AB]?", "[0-9.,€ -]{0,5}", "[0-9a.]{0,2}"), 1..8)
    ) {
        let line = |(name, sku, price, stock): &(String, String, String, String)| format!("x{name};{sku};0{price};{stock}\n");
        let import = read_in("EUR", format!("Name;SKU;Price;Stock\n{}", rows.iter().map(line).collect::<String>())).unwrap();
        prop_assert_eq!(variants(&import).len() + import.problems.len(), rows.len());
    }
}
