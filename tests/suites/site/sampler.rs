//! One site with every section in every layout, and copy that would break out if it were not text.

use std::fs;

use serde_json::{Value, json};
use shopwright_protocol::Tree;

use crate::{assert_passes_the_gate, browser::Served, names_in, repository, screenshots, site_from};

const TEMPLATES: &str = "shared/storefront/templates";
const AWKWARD: &str = "\"It's\" {a} `${b}` \\ </script><script>alert(1)</script> bg-[url(./c.png)] $& %s";
const TONES: [&str; 5] = ["plain", "muted", "inverse", "primary", "accent"];
/// As many as there are heroes, since a page has only one.
const PATHS: [&str; 6] = ["/", "/two", "/three", "/four", "/five", "/six"];

/// The nth layout of every kind goes on the nth page.
fn pages() -> Vec<Value> {
    let mut pages = vec![Vec::new(); PATHS.len()];
    let mut kinds = names_in(&format!("{TEMPLATES}/sections"));
    kinds.retain(|kind| kind != "custom");
    kinds.sort_by_key(|kind| kind != "hero");
    for (kind_index, kind) in kinds.iter().enumerate() {
        for (page, layout) in names_in(&format!("{TEMPLATES}/sections/{kind}")).iter().enumerate() {
            let item =
                |title| json!({ "title": title, "text": AWKWARD, "meta": "From 12 €", "href": "/shop" });
            pages[page].push(json!({
                "kind": kind, "layout": layout, "id": format!("{kind}-{layout}"),
                "tone": TONES[(kind_index + page) % TONES.len()], "eyebrow": kind, "title": format!("The {layout} {kind}"),
                "text": AWKWARD, "items": [item("Mug"), item("Tall vase"), item("Supper bowl")],
                "links": [{ "label": "Shop", "href": "/shop" }, { "label": "Write", "href": "/contact" }],
            }));
        }
    }
    pages[5].push(
        json!({ "kind": "custom", "id": "own", "code": "<h2 className=\"text-title\">{site.name}</h2>" }),
    );
    let page =
        |(path, sections): (&&str, _)| json!({ "path": path, "title": &path[1..], "sections": sections });
    PATHS.iter().zip(pages).map(page).collect()
}

fn spec() -> Value {
    let named = |more: Value| {
        ["Mug", "Vase", "Bowl"].map(|name| {
            let mut row = more.clone();
            row["title"] = json!(name);
            row
        })
    };
    json!({
        "name": "K`i{l}n </script>", "tagline": AWKWARD, "currency": "EUR", "country": "IE", "time_zone": "Europe/Dublin",
        "business": { "address": AWKWARD, "email": "shop@example.com" },
        "design": { "fonts": "playful", "art": "pottery", "colors": { "primary": "gold", "accent": "#808080" } },
        "pages": pages(),
        "products": named(json!({ "price": 19.99, "description": AWKWARD, "category": "Pots" })),
        "services": named(json!({ "price": 40, "minutes": 60, "description": AWKWARD, "hours": "mon-sun 09:00-17:00" })),
        "posts": named(json!({ "excerpt": AWKWARD, "body": AWKWARD })),
    })
}

/// A site has one set of art, one header and one footer. This adds a page that renders all the others.
fn with_every_variant(mut tree: Tree) -> Tree {
    let (mut imports, mut tags) = (String::new(), String::new());
    let drawings =
        "<svg><X.Still seed=\"a\" subject=\"b\" /><X.Scene seed=\"a\" /><X.Pattern seed=\"a\" /></svg>";
    for (folder, tag) in [("art", drawings), ("headers", "<X.SiteHeader />"), ("footers", "<X.SiteFooter />")]
    {
        for name in names_in(&format!("{TEMPLATES}/{folder}")) {
            let module = format!("{folder}_{name}");
            let source = fs::read(repository(&format!("{TEMPLATES}/{folder}/{name}.tsx"))).unwrap();
            tree.write(format!("components/art/{module}.tsx"), source);
            imports += &format!("import * as {module} from \"@/components/art/{module}\";\n");
            tags += &tag.replace("X.", &format!("{module}."));
        }
    }
    tree.write(
        "app/variants/page.tsx",
        format!("{imports}export default function Page() {{ return <>{tags}</>; }}"),
    );
    tree
}

#[tokio::test]
async fn every_layout_passes_the_whole_gate() {
    assert_passes_the_gate(with_every_variant(site_from(spec()))).await;
}

#[tokio::test]
async fn in_a_browser_every_layout_is_accessible_and_its_copy_is_text() {
    let spec = spec();
    let served = Served::start(&site_from(spec.clone())).await;
    let arguments: Vec<_> = PATHS.map(str::to_owned).into_iter().chain(screenshots("sampler")).collect();
    let seen = served.inspect(&arguments).await;

    let faults: Vec<_> =
        seen.iter().flat_map(|page| page.faults.iter().map(|fault| (&page.path, fault))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    for (page, given) in seen.iter().zip(spec["pages"].as_array().unwrap()) {
        let ids = given["sections"].as_array().unwrap().iter().map(|section| section["id"].as_str().unwrap());
        let expected: Vec<_> = ["header"].into_iter().chain(ids).chain(["footer"]).collect();
        assert_eq!(page.sections, expected);
        assert!(page.text.contains(AWKWARD), "{}", page.text);
        let address = served.url(page.path.trim_end_matches('/'));
        for tag in ["canonical", "og:url", "en-IE", "x-default"] {
            assert_eq!(page.head[tag], address, "{tag}");
        }
        assert_eq!(page.head["description"], AWKWARD);
    }
    assert_eq!(seen[1].head["title"], "two · K`i{l}n </script>");
    let [questions, organization] = &seen[0].structured_data[..] else {
        panic!("{:?}", seen[0].structured_data)
    };
    assert_eq!(questions["mainEntity"][0]["acceptedAnswer"]["text"], AWKWARD);
    assert_eq!(organization["@graph"][0]["address"], AWKWARD);
    assert!(organization["@graph"][0].get("telephone").is_none());

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let fetch = async |url: String| client.get(url).send().await.unwrap().error_for_status().unwrap();
    let sitemap = fetch(served.url("/sitemap.xml")).await.text().await.unwrap();
    for path in ["/six", "/shop", "/products/mug", "/blog/vase"] {
        assert!(sitemap.contains(&format!("<loc>{}</loc>", served.url(path))), "{path} in {sitemap}");
    }
    assert!(
        fetch(served.url("/robots.txt")).await.text().await.unwrap().contains(&served.url("/sitemap.xml"))
    );
    assert!(fetch(seen[0].head["og:image"].clone()).await.bytes().await.unwrap().starts_with(b"\x89PNG"));
}
