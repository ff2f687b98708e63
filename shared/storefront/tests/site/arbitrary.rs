//! Random valid specs, with copy that would break out of the code if it were not kept as text.

use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};
use shopwright_storefront::SiteSpec;

const AWKWARD: [&str; 18] = [
    "\"",
    "'",
    "`",
    "${x}",
    "{",
    "}",
    "</script>",
    "<!--",
    "\\",
    "\n",
    "\u{2028}",
    "*/",
    "عطر",
    "🙂",
    "bg-red-500",
    "// rest unchanged",
    "\"template\" Content = {};",
    "{/* markup */}",
];

fn schema() -> Value {
    schemars::schema_for!(SiteSpec).to_value()
}

/// Every kind and layout, as the model is told them.
pub(crate) fn layouts() -> Vec<(String, String)> {
    let schema = schema();
    let listing = schema["$defs"]["Section"]["properties"]["layout"]["description"].as_str().unwrap();
    let kinds = listing.split("; ").map(|kind| kind.split_once(": ").unwrap());
    kinds
        .flat_map(|(kind, layouts)| layouts.split(' ').map(|layout| (kind.to_owned(), layout.to_owned())))
        .collect()
}

fn choice(name: &str) -> impl Strategy<Value = Value> + use<> {
    select(schema()["$defs"][name]["enum"].as_array().unwrap().clone())
}

fn copy() -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => select(&AWKWARD[..]).prop_map(str::to_owned), 1 => "\\PC{1,8}"];
    prop::collection::vec(piece, 0..5).prop_map(|pieces| format!("A{}", pieces.join(" ")))
}

fn section() -> impl Strategy<Value = Value> {
    let item = (copy(), copy(), copy())
        .prop_map(|(title, text, meta)| json!({ "title": title, "text": text, "meta": meta }));
    (select(layouts()), choice("Tone"), copy(), copy(), prop::collection::vec(item, 1..4)).prop_map(
        |((kind, layout), tone, title, text, items)| {
            json!({
                "kind": kind, "layout": layout, "tone": tone, "eyebrow": text, "title": title, "text": text,
                "items": items, "art": title, "links": [{ "label": text, "href": "/shop" }],
            })
        },
    )
}

fn sections() -> impl Strategy<Value = Vec<Value>> {
    let has_one_hero_at_most =
        |sections: &Vec<Value>| sections.iter().filter(|section| section["kind"] == "hero").count() < 2;
    prop::collection::vec(section(), 0..6).prop_filter("one hero", has_one_hero_at_most)
}

fn design() -> impl Strategy<Value = Value> {
    let choices = ["Fonts", "Radius", "Density", "ArtSet", "Header", "Footer"].map(choice);
    (choices, ["#[0-9a-f]{6}"; 3]).prop_map(|([fonts, radius, density, art, header, footer], [background, primary, accent])| {
        json!({
            "colors": { "background": background, "primary": primary, "accent": accent },
            "fonts": fonts, "radius": radius, "density": density, "art": art, "header": header, "footer": footer,
        })
    })
}

pub(crate) fn spec() -> impl Strategy<Value = Value> {
    let language = select(&["en", "fr-CA", "ar", "ja", "he", "zh-Hant-TW"][..]);
    (choice("SiteType"), language, design(), [copy(), copy()], [sections(), sections()]).prop_map(
        |(site_type, language, design, [name, text], [home, other])| {
            json!({
                "type": site_type, "name": name, "tagline": text, "language": language, "currency": "EUR",
                "time_zone": "Europe/Paris", "business": { "address": text }, "design": design,
                "pages": [{ "path": "/", "sections": home }, { "path": "/2030/a-b", "title": text, "sections": other }],
                "products": [{ "name": name, "description": text, "price": 19.99 }],
            })
        },
    )
}
