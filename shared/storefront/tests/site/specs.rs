//! Reading a spec, and what a first build makes of it.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};
use shopwright_protocol::Tree;
use shopwright_storefront::{profile, scaffold};

use crate::{HERO, HOME, after, build, crate_path, example, pottery, site, touched};

fn refusal(spec: Value) -> String {
    build(&scaffold(), spec).unwrap_err().message
}

#[test]
fn every_example_builds_from_nothing_with_no_remarks_and_rebuilds_to_the_same() {
    let mut types = BTreeSet::new();
    for entry in fs::read_dir(crate_path("../../examples")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(".json") {
            continue;
        }
        let outcome =
            build(&Tree::default(), example(&name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let remarks: Vec<_> = outcome.notes.iter().filter(|note| !note.contains("samples")).collect();
        assert!(
            remarks.is_empty() && outcome.kept.is_empty() && outcome.failed.is_empty(),
            "{name}: {remarks:?} {:?}",
            outcome.kept
        );
        let tree = after(&Tree::default(), &outcome);
        // A tool sees no binaries, and must not write the fonts again for that.
        assert_eq!(touched(&build(&tree.for_model(), example(&name)).unwrap()), Vec::<&str>::new(), "{name}");
        types.insert(profile(&tree).unwrap().site_type.to_string());
    }
    assert_eq!(Vec::from_iter(types), ["blog", "booking", "portfolio", "shop"]);
}

#[test]
fn a_name_alone_is_a_site_and_nothing_is_made_up() {
    let outcome = build(&scaffold(), json!({ "name": "Kiln" })).unwrap();
    let tree = after(&scaffold(), &outcome);
    assert!(tree.text(HERO).unwrap().contains("title: \"Kiln\""));
    assert!(tree.text("lib/site.ts").unwrap().contains("business: {},"));
    assert!(outcome.rows.is_none());
    assert!(!tree.contains("components/sections/products.tsx"), "the scaffold's own section is gone");
}

#[test]
fn common_slips_give_the_same_site_as_the_clean_spec() {
    let clean = json!({
        "name": "Kiln", "language": "en-GB", "country": "GB", "currency": "GBP", "design": { "colors": { "primary": "teal" } },
        "pages": [{ "path": "/", "sections": [
            { "kind": "hero", "title": "Hi", "text": "There", "links": [{ "label": "Shop", "href": "/shop" }] },
            { "kind": "ticker", "items": [{ "title": "New" }] },
        ] }],
        "products": [{ "name": "Mug", "price": 19.9, "variants": ["8"] }],
    });
    let sloppy = json!({
        "name": "Kiln", "language": "EN_gb", "country": "uk", "currency": "gbp", "tagline": null, "pages": null,
        "design": { "colours": { "primary": "teal", "accent": "" } },
        "sections": [
            { "type": "Hero", "headline": "Hi", "subtitle": "There", "cta": { "text": "Shop", "url": "/shop" } },
            { "kind": "ticker", "items": ["New"] },
        ],
        "products": [{ "title": "Mug", "price": "19.90", "sizes": ["8"] }],
    });
    assert_eq!(site(sloppy.to_string().into()), site(clean));
}

#[test]
fn faults_are_named_together_each_with_its_field_and_mend() {
    let message = refusal(json!({
        "name": "Kiln", "type": "booking", "language": "French", "currency": "JPY", "design": { "colors": { "primary": "earthy" } },
        "pages": [
            { "path": "/", "sections": [{ "kind": "hero", "layout": "wide" }, { "kind": "faq", "title": "Ask", "id": "parts" }] },
            { "path": "/cart", "title": "Cart", "sections": [] },
        ],
        "products": [{ "name": "Mug", "price": 12.5 }],
    }));
    let fields: Vec<_> = message.lines().map(|line| line.split(':').next().unwrap()).collect();
    let expected = [
        "spec.language",
        "spec.time_zone",
        "spec.design.colors.primary",
        "spec.pages[1].path",
        "spec.pages[0].sections[0].layout",
        "spec.pages[0].sections[0].title",
        "spec.pages[0].sections[1].id",
        "spec.pages[0].sections[1].items",
        "spec.products[0].price",
    ];
    assert_eq!(fields, expected, "{message}");
    assert!(message.contains("use one of split, centered"));

    let typo = refusal(json!({ "name": "Kiln", "design": { "font": "craft" } }));
    assert!(typo.starts_with("spec.design.font: unknown field") && typo.contains("`fonts`"), "{typo}");
}

#[test]
fn links_must_lead_somewhere_safe() {
    let with_link = |href: &str| json!({ "name": "Kiln", "sections": [{ "kind": "hero", "title": "Hi", "links": [{ "label": "Go", "href": href }] }] });
    for bad in [
        "javascript:alert(1)",
        " JavaScript:x",
        "//example.com",
        "/\\example.com",
        "/nowhere",
        "#nothing",
        "shop",
    ] {
        assert!(refusal(with_link(bad)).contains("links[0].href"), "{bad}");
    }
    for good in [
        "/shop?category=mugs",
        "/products/mug",
        "#hero",
        "/#hero",
        "https://example.com/a",
        "mailto:a@example.com",
    ] {
        build(&scaffold(), with_link(good)).unwrap();
    }
}

#[test]
fn custom_code_becomes_a_section_and_broken_code_costs_only_that_section() {
    let spec = json!({ "name": "Kiln", "sections": [
        { "kind": "custom", "id": "good", "code": "<h2>Hi</h2><Link href=\"/shop\">Shop</Link>" },
        { "kind": "custom", "id": "bad", "code": "<h2>Unclosed" },
    ] });
    let outcome = build(&scaffold(), spec).unwrap();
    let tree = after(&scaffold(), &outcome);
    let good = tree.text("components/sections/good.tsx").unwrap();
    assert!(good.starts_with("import { Link } from") && good.contains("<Section id=\"good\""));
    assert!(outcome.failed[0].contains("components/sections/bad.tsx"), "{:?}", outcome.failed);
    assert!(
        tree.text(HOME).unwrap().contains("<GoodSection />") && !tree.text(HOME).unwrap().contains("Bad")
    );
}

#[test]
fn a_site_gets_only_its_own_fonts_with_their_licence() {
    let fonts = |tree: &Tree| {
        tree.under("app/fonts/").map(|(path, _)| path[10..].replace(".woff2", "")).collect::<Vec<_>>()
    };
    let latin = [
        "OFL.txt",
        "fraunces-latin-ext",
        "fraunces-latin",
        "hanken-grotesk-latin-ext",
        "hanken-grotesk-latin",
    ];
    assert_eq!(fonts(&pottery()), latin);

    let arabic = after(&pottery(), &build(&pottery(), example("perfumery.json")).unwrap());
    assert_eq!(
        fonts(&arabic),
        ["OFL.txt", "amiri-arabic", "cormorant-latin", "jost-latin", "readex-pro-arabic"]
    );
    assert!(arabic.text("lib/site.ts").unwrap().contains("dir: \"rtl\","));
    assert!(
        !arabic.contains("app/(site)/studio/page.tsx")
            && !arabic.contains("components/sections/studio-faq.tsx")
    );
}

#[test]
fn a_rebuild_in_another_currency_says_that_prices_were_not_converted() {
    let notes = build(&pottery(), example("bakery.json")).unwrap().notes;
    assert!(notes.iter().any(|note| note.contains("from GBP to EUR")), "{notes:?}");
}

#[test]
fn a_project_that_is_not_ours_is_left_alone() {
    let error = build(&Tree::from([("package.json", "{}")]), json!({ "name": "Kiln" })).unwrap_err();
    assert_eq!(error.code, "not_our_scaffold");
}
