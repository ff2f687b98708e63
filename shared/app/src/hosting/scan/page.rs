//! One page as a search engine, a link preview or a screen reader meets it.

use scraper::{ElementRef, Html, Selector};
use shopwright_protocol::{Fault, SiteFinding, text};

pub(super) struct Page {
    pub(super) links: Vec<String>,
    pub(super) images: Vec<String>,
    pub(super) findings: Vec<SiteFinding>,
}

/// What a page that is meant to be found must have, what holds its value, and the words for its lack.
const SEARCH_TAGS: [(&str, &str, Fault, &str); 3] = [
    ("meta[name=description]", "content", Fault::NoDescription, "has no description"),
    ("link[rel=canonical]", "href", Fault::NoCanonical, "has no canonical address"),
    ("meta[property='og:title']", "content", Fault::NoOpenGraph, "has no Open Graph tags for link previews"),
];

impl Page {
    pub(super) fn read(path: &str, html: &str) -> Self {
        let document = Document::parse(html);
        let mut findings = document.lacks(path);
        if document.all("script[type='application/ld+json']").any(|script| !is_json(script)) {
            findings.push(SiteFinding::new(
                path,
                Fault::BadStructuredData,
                "has structured data that is not valid JSON",
            ));
        }
        findings.extend(document.values("img:not([alt])", "src").map(|source| {
            let source = text::head(source, 200);
            SiteFinding::new(path, Fault::NoAltText, format_args!("shows {source} with no alt text"))
                .about(source)
        }));
        let owned = |selector, attribute| document.values(selector, attribute).map(String::from).collect();
        Self { links: owned("a", "href"), images: owned("img", "src"), findings }
    }
}

pub(super) fn sitemap_entries(xml: &str) -> Vec<String> {
    Document::parse(xml).all("loc").map(|entry| entry.text().collect()).collect()
}

fn is_json(script: ElementRef<'_>) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(&script.text().collect::<String>()).is_ok()
}

struct Document(Html);

impl Document {
    /// One that is too deep to read is taken for empty, and so has every finding.
    fn parse(text: &str) -> Self {
        Self(shopwright_checks::html::parse(text).unwrap_or_else(Html::new_document))
    }

    fn all(&self, selector: &str) -> impl Iterator<Item = ElementRef<'_>> + use<'_> {
        let selector = Selector::parse(selector).expect("our own selector");
        self.0.select(&selector).collect::<Vec<_>>().into_iter()
    }

    fn values(&self, selector: &str, attribute: &'static str) -> impl Iterator<Item = &str> + use<'_> {
        self.all(selector)
            .filter_map(move |element| element.attr(attribute))
            .filter(|value| !value.trim().is_empty())
    }

    fn lacks(&self, path: &str) -> Vec<SiteFinding> {
        let has_title =
            self.all("title:not(svg title)").any(|title| title.text().any(|text| !text.trim().is_empty()));
        let mut needs = vec![
            (has_title, Fault::NoTitle, "has no title"),
            (self.values("html", "lang").next().is_some(), Fault::NoLanguage, "does not name its language"),
        ];
        if !self.values("meta[name=robots]", "content").any(|rules| rules.contains("noindex")) {
            needs
                .extend(SEARCH_TAGS.map(|(tag, value, fault, lack)| {
                    (self.values(tag, value).next().is_some(), fault, lack)
                }));
            needs.push((self.all("h1").next().is_some(), Fault::NoHeading, "has no main heading"));
            // Search results make use of it for the business and for its products.
            if path == "/" || path.starts_with("/products/") {
                let has_data = self.all("script[type='application/ld+json']").next().is_some();
                needs.push((has_data, Fault::NoStructuredData, "has no structured data"));
            }
        }
        needs
            .into_iter()
            .filter(|(is_met, ..)| !is_met)
            .map(|(_, fault, lack)| SiteFinding::new(path, fault, lack))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(path: &str, html: &str) -> Vec<Fault> {
        Page::read(path, html).findings.iter().map(|finding| finding.fault).collect()
    }

    #[test]
    fn an_icons_title_and_empty_tags_do_not_count() {
        use Fault::*;
        let html = r#"<meta name=description content=" "><svg><title>Cart</title></svg><img src=/a.png><img src=/b.png alt="">"#;
        assert_eq!(
            faults("/", html),
            [
                NoTitle,
                NoLanguage,
                NoDescription,
                NoCanonical,
                NoOpenGraph,
                NoHeading,
                NoStructuredData,
                NoAltText
            ]
        );
    }

    #[test]
    fn a_page_kept_from_search_needs_no_search_tags() {
        let html = r#"<html lang=fr><title>Panier</title><meta name=robots content="noindex, follow">"#;
        assert_eq!(faults("/cart", html), []);
        assert_eq!(
            faults("/cart", &format!(r#"{html}<script type="application/ld+json">{{,}}</script>"#)),
            [Fault::BadStructuredData]
        );
    }

    #[test]
    fn a_sitemap_gives_its_addresses_unescaped() {
        let xml = r#"<?xml version="1.0"?><urlset><url><loc>https://a.example/?a&amp;b</loc></url></urlset>"#;
        assert_eq!(sitemap_entries(xml), ["https://a.example/?a&b"]);
    }
}
