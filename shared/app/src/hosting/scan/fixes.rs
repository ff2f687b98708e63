//! The fixes that need no judgement.

use std::collections::BTreeSet;

use shopwright_protocol::{Fault, FileChanges, SiteFinding, Tree};
use shopwright_storefront::{SeoChange, optimize_seo};

const SOURCE_ENDINGS: [&str; 4] = [".tsx", ".ts", ".jsx", ".js"];
const LAYOUT: &str = "app/layout.tsx";

/// `pages` are the paths that exist.
pub(super) fn mechanical(tree: &Tree, findings: &[SiteFinding], pages: &BTreeSet<String>) -> FileChanges {
    use Fault::{
        BrokenLink, NoCanonical, NoDescription, NoLanguage, NoOpenGraph, NoRobots, NoSitemap, NoTitle,
    };

    let has = |faults: &[Fault]| findings.iter().any(|finding| faults.contains(&finding.fault));
    let mut fixed = tree.clone();
    // This knows only our own scaffold. In any other project the gaps are left to the model.
    if has(&[NoSitemap, NoRobots, NoTitle, NoDescription, NoCanonical, NoOpenGraph])
        && let Ok(outcome) = optimize_seo(tree, &SeoChange::default())
    {
        fixed.apply(&outcome.files);
    }
    if has(&[NoLanguage]) {
        name_the_language(&mut fixed);
    }
    for broken in
        findings.iter().filter(|finding| finding.fault == BrokenLink).filter_map(|it| it.subject.as_deref())
    {
        if let Some(meant) = page_meant_by(broken, pages) {
            relink(&mut fixed, broken, meant);
        }
    }
    tree.changes_to(&fixed)
}

fn name_the_language(tree: &mut Tree) {
    let knows_it =
        |layout: &&str| layout.contains("import { site } from \"@/lib/site\"") && !layout.contains(" lang=");
    if let Some(layout) = tree.text(LAYOUT).filter(knows_it) {
        tree.write(LAYOUT, layout.replacen("<html", "<html lang={site.locale}", 1));
    }
}

/// The one top-level page that is a slip of the finger away. Deeper down, or by a digit, it would be another product.
fn page_meant_by<'a>(broken: &str, pages: &'a BTreeSet<String>) -> Option<&'a str> {
    let digits = |path: &str| path.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_near = |page: &&String| {
        page.len() > 4
            && page.rfind('/') == Some(0)
            && digits(page) == digits(broken)
            && strsim::damerau_levenshtein(page, &broken.to_lowercase()) <= 1
    };
    match pages.iter().filter(is_near).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}

fn relink(tree: &mut Tree, from: &str, to: &str) {
    for (path, file) in
        tree.clone().iter().filter(|(path, _)| SOURCE_ENDINGS.iter().any(|end| path.ends_with(end)))
    {
        let Some(source) = file.text() else { continue };
        let forms = ["href=\"", "href='", "href: \"", "href: '", "\"href\": \""];
        let relinked = forms.iter().fold(source.to_owned(), |source, opening| {
            let quote = &opening[opening.len() - 1..];
            source.replace(&format!("{opening}{from}{quote}"), &format!("{opening}{to}{quote}"))
        });
        if relinked != source {
            tree.write(path, relinked);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_mended_only_where_one_page_can_be_meant() {
        let pages = ["/shop", "/cart", "/card", "/sale-1", "/products/mug"].map(String::from).into();
        let meant = |broken| page_meant_by(broken, &pages);
        assert_eq!([meant("/shpo"), meant("/Shop")], [Some("/shop"); 2]);
        assert_eq!([meant("/care"), meant("/sale-2"), meant("/products/jug"), meant("/about")], [None; 4]);

        let tree = Tree::from([
            ("a.tsx", r#"<a href="/shpo">/shpo</a><a href="/shpo/x" />"#),
            ("b.md", r#"href="/shpo""#),
        ]);
        let fixes = mechanical(&tree, &[SiteFinding::new("/", Fault::BrokenLink, "").about("/shpo")], &pages);
        assert_eq!(
            fixes,
            [("a.tsx".into(), Some(r#"<a href="/shop">/shpo</a><a href="/shpo/x" />"#.into()))].into()
        );
    }
}
