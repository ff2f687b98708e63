//! What the model is told of a shop: the `<store_info>` block.

use jiff::tz::TimeZone;
use serde::Deserialize;
use shopwright_protocol::{Error, Result, Tree, text};

use super::Currency;
use crate::source::literal::Literal;

const SITE: &str = "lib/site.ts";
const MAX_CATEGORIES: usize = 20;
const MAX_NAME_BYTES: usize = 80;

/// Read from `lib/site.ts`, which is what the site itself runs on, so the owner's edits count.
#[derive(Clone, Debug)]
pub struct Shop {
    pub name: String,
    pub site_type: String,
    pub language: String,
    pub currency: Currency,
    pub time_zone: TimeZone,
}

/// The one row of [`Inventory::QUERY`].
#[derive(Clone, Debug, Deserialize)]
pub struct Inventory {
    products: usize,
    samples: usize,
    services: usize,
    posts: usize,
    categories: Vec<String>,
}

impl Inventory {
    pub const QUERY: &str = "select
        (select count(*) from public.products where status <> 'archived') as products,
        (select count(*) from public.products where status <> 'archived' and is_sample) as samples,
        (select count(*) from public.services) as services,
        (select count(*) from public.posts) as posts,
        array(select name from public.categories order by position, name) as categories";
}

impl Shop {
    pub fn read(tree: &Tree) -> Result<Self> {
        let source = tree.text(SITE).filter(|_| tree.is_on_scaffold()).ok_or_else(|| {
            Error::invalid("no_shop", "This project has no Shopwright shop, so it has no catalog or orders")
                .hint("In an empty project, build the site first. Other projects keep their data in their own way.")
        })?;
        let settings = Literal::find(source, "site").map(|site| site.values()).unwrap_or_default();
        let field = |name: &str| Some(settings.get(name)?.as_str()?.to_owned());
        let unreadable = |name: &str| {
            Error::invalid("bad_site", format_args!("{SITE} gives no valid `{name}`"))
                .hint("Write it there as a plain string.")
        };
        let time_zone = field("timeZone").unwrap_or_else(|| "UTC".into());
        Ok(Self {
            name: field("name").unwrap_or_default(),
            site_type: field("type").unwrap_or_default(),
            language: field("language").unwrap_or_default(),
            currency: Currency::new(&field("currency").unwrap_or_default())
                .map_err(|_| unreadable("currency"))?,
            time_zone: TimeZone::get(&time_zone).map_err(|_| unreadable("timeZone"))?,
        })
    }

    /// The block's body. It stays short however large the catalog, and names in it are quoted.
    pub fn info(&self, inventory: Option<&Inventory>) -> String {
        let quoted = |name: &String| format!("{:?}", text::head(name, MAX_NAME_BYTES));
        let mut lines = vec![
            format!("name: {}", quoted(&self.name)),
            format!("type: {}; language: {}; currency: {}", self.site_type, self.language, self.currency),
        ];
        if let Some(Inventory { products, samples, services, posts, categories }) = inventory {
            lines.push(format!(
                "products: {products} ({samples} samples); services: {services}; posts: {posts}"
            ));
            let mut names: Vec<String> = categories.iter().take(MAX_CATEGORIES).map(quoted).collect();
            if categories.len() > MAX_CATEGORIES {
                names.push(format!("and {} more", categories.len() - MAX_CATEGORIES));
            }
            lines.push(format!(
                "categories: {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            ));
        }
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_scaffold() {
        assert_eq!(Shop::read(&crate::scaffold()).unwrap().site_type, "shop");
        assert_eq!(Shop::read(&Tree::default()).unwrap_err().code, "no_shop");
    }

    #[test]
    fn follows_edits_by_hand_and_stays_short() {
        let site = r#"interface Site { type: "shop" | "blog" }
            export const site: Site = { name: "A \"currency: 'USD'\"", type: 'booking', language: "ja", currency: 'JPY' };"#;
        let shop = Shop::read(&Tree::from([("shopwright.json", "{}"), (SITE, site)])).unwrap();
        let categories = (0..500).map(|n| format!("Tea\n{n}")).collect();
        let info =
            shop.info(Some(&Inventory { products: 10_000, samples: 0, services: 1, posts: 2, categories }));
        let lines: Vec<&str> = info.lines().collect();
        assert_eq!(
            lines[..2],
            [r#"name: "A \"currency: 'USD'\"""#, "type: booking; language: ja; currency: JPY"]
        );
        assert!(lines.len() == 4 && lines[3].ends_with(r#""Tea\n19", and 480 more"#), "{info}");
    }
}
