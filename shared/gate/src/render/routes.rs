//! The pages that a build has, and which of them a change calls for.

use std::collections::BTreeSet;

use serde_json::Value;
use shopwright_protocol::{Tree, path::file_name};

use crate::layout::{Package, parse_json};

const SOURCE_ENDINGS: [&str; 6] = [".tsx", ".jsx", ".ts", ".js", ".mdx", ".md"];
/// Files that wrap every page in and beneath their folder.
const WRAPPERS: [&str; 6] = ["layout", "template", "loading", "default", "_app", "_document"];
/// Changes to these alter how a page looks, and never whether it renders.
const INERT_ENDINGS: [&str; 13] = [
    ".css", ".md", ".txt", ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".ico", ".woff",
    ".woff2",
];
const MAX_KEY_PAGES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Route {
    /// Such as `/products/[slug]`.
    pub(super) pattern: String,
    /// Its file in the repository.
    pub(super) source: Option<String>,
    pub(super) changed: bool,
}

impl Route {
    fn segments(&self) -> impl Iterator<Item = &str> {
        self.pattern.split('/').filter(|segment| !segment.is_empty())
    }

    /// The address that needs no parameter, if the route has one.
    pub(super) fn plain_address(&self) -> Option<&str> {
        let address = self.pattern.split_once("/[[...").map_or(self.pattern.as_str(), |(parent, _)| parent);
        (!address.contains('[')).then_some(if address.is_empty() { "/" } else { address })
    }

    pub(super) fn has_parameters(&self) -> bool {
        self.pattern.contains('[')
    }

    pub(super) fn takes_any_depth(&self) -> bool {
        self.pattern.contains("[...")
    }

    pub(super) fn matches(&self, address: &str) -> bool {
        let mut given = address.split('/').filter(|segment| !segment.is_empty());
        for segment in self.segments() {
            match given.next() {
                Some(_) if segment.contains("[...") => return true,
                Some(actual) if segment.starts_with('[') || segment == actual => {}
                _ => return false,
            }
        }
        given.next().is_none()
    }

    /// An address with made-up parameters, for a page that nothing links to.
    pub(super) fn guess(&self) -> String {
        self.segments()
            .flat_map(|segment| ["/", if segment.starts_with('[') { "1" } else { segment }])
            .collect()
    }

    /// How far from the home page it is, not counting parameters.
    fn depth(&self) -> usize {
        self.segments().filter(|segment| !segment.starts_with('[')).count()
    }
}

#[derive(Debug, Default)]
pub(super) struct Routes {
    pub(super) base_path: String,
    pub(super) all: Vec<Route>,
    /// The addresses that the build rendered ahead.
    pub(super) prerendered: Vec<String>,
}

impl Routes {
    /// `read` gives a file of the build's output.
    pub(super) fn from_build(
        tree: &Tree,
        application: &Package,
        read: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let manifest = |name| read(name).and_then(|text| parse_json(&text).ok()).unwrap_or_default();
        let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
        let source = |stems: &[String]| {
            let stems = stems
                .iter()
                .flat_map(|stem| ["", "src/"].map(|src| application.path(&format!("{src}{stem}"))));
            stems
                .flat_map(|stem| SOURCE_ENDINGS.map(|ending| format!("{stem}{ending}")))
                .find(|it| tree.contains(it))
        };
        let mut all = Vec::new();
        for (file, pattern) in entries(&manifest("app-path-routes-manifest.json")) {
            let pattern = pattern.as_str().unwrap_or_default().to_owned();
            // Other route handlers may act on a request, and may rightly fail without their keys.
            if file.ends_with("/page") && !file.contains("/(.") {
                all.push(Route { pattern, source: source(&[format!("app{file}")]), changed: false });
            } else if let "/sitemap.xml" | "/robots.txt" = pattern.as_str() {
                let stem = format!("app{}", pattern.split('.').next().unwrap_or_default());
                all.push(Route { pattern, source: source(&[stem]), changed: false });
            }
        }
        for (pattern, _) in entries(&manifest("server/pages-manifest.json")) {
            if !["/api/", "/404/", "/500/"].iter().any(|other| format!("{pattern}/").starts_with(other)) {
                let stem = format!("pages{}", pattern.trim_end_matches('/'));
                all.push(Route { pattern, source: source(&[format!("{stem}/index"), stem]), changed: false });
            }
        }
        all.retain(|route| route.pattern.starts_with('/') && !route.pattern.starts_with("/_"));
        all.sort_by(|a, b| (a.depth(), &a.pattern).cmp(&(b.depth(), &b.pattern)));
        Self {
            base_path: manifest("routes-manifest.json")["basePath"].as_str().unwrap_or_default().into(),
            all,
            prerendered: entries(&manifest("prerender-manifest.json")["routes"]).keys().cloned().collect(),
        }
    }

    /// Marks the pages that `changed` reaches through imports. A file that reaches none, such as a
    /// migration or the configuration, may matter to any, so it marks them all.
    pub(super) fn mark_changed(&mut self, tree: &Tree, changed: &[String]) {
        let mut everything = changed.is_empty();
        let is_page = |path: &String| self.all.iter().any(|route| route.source.as_ref() == Some(path));
        let matters =
            |path: &&String| is_page(path) || !INERT_ENDINGS.iter().any(|ending| path.ends_with(ending));
        for path in Vec::from_iter(changed.iter().filter(matters)) {
            if everything {
                break;
            }
            everything = !self.mark(&shopwright_checks::code::dependents(tree, std::slice::from_ref(path)));
        }
        self.all.iter_mut().for_each(|route| route.changed |= everything);
    }

    /// Whether `reached` holds any page or wrapper. One page stands for all that a wrapper wraps.
    fn mark(&mut self, reached: &BTreeSet<String>) -> bool {
        let mut any = false;
        for path in reached {
            let name = file_name(path);
            let wraps = WRAPPERS.contains(&name.split('.').next().unwrap_or_default());
            let folder = path.trim_end_matches(name);
            let shows = |source: &str| source == path || (wraps && source.starts_with(folder));
            if let Some(route) = self.all.iter_mut().find(|route| route.source.as_deref().is_some_and(shows))
            {
                (route.changed, any) = (true, true);
            }
        }
        any
    }

    /// The changed pages, and the key ones: those nearest to the home page, a shop's own first.
    pub(super) fn to_load(&self) -> Vec<&Route> {
        const SHOP: [&str; 5] = ["/admin", "/cart", "/checkout", "/products", "/shop"];
        let is_vital =
            |route: &Route| route.depth() == 0 || SHOP.iter().any(|start| route.pattern.starts_with(start));
        let (mut key, others): (Vec<_>, Vec<_>) =
            self.all.iter().filter(|it| it.depth() <= 1).partition(|it| is_vital(it));
        key.extend(others);
        key.truncate(MAX_KEY_PAGES);
        self.all.iter().filter(|route| route.changed || key.contains(route)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(pattern: &str) -> Route {
        Route { pattern: pattern.into(), source: None, changed: false }
    }

    #[test]
    fn patterns_match_addresses_as_next_does() {
        assert!(route("/products/[slug]").matches("/products/mug/"));
        assert!(
            !route("/products/[slug]").matches("/products")
                && !route("/products/[slug]").matches("/products/a/b")
        );
        assert!(route("/admin/[[...path]]").matches("/admin/orders/7"));
        assert_eq!(route("/admin/[[...path]]").plain_address(), Some("/admin"));
        assert_eq!(route("/[[...path]]").plain_address(), Some("/"));
        assert_eq!(route("/[shop]/[[...path]]").plain_address(), None);
        assert_eq!(route("/a/[id]/edit").guess(), "/a/1/edit");
    }

    #[test]
    fn a_change_calls_for_the_pages_that_it_reaches() {
        let tree = Tree::from([
            ("src/app/page.tsx", ""),
            ("src/app/help/(x)/sizes/page.tsx", "import { table } from '../../table'; table;"),
            ("src/app/help/table.ts", "export const table = 1;"),
            ("src/app/club/layout.tsx", ""),
            ("src/app/club/a/page.tsx", ""),
            ("src/app/club/b/page.tsx", ""),
        ]);
        let manifest = r#"{"/page": "/", "/help/(x)/sizes/page": "/help/sizes", "/club/a/page": "/club/a",
            "/club/b/page": "/club/b", "/api/pay/route": "/api/pay", "/_not-found/page": "/_not-found"}"#;
        let loaded_after = |changed: &str| {
            let application = Package { dir: String::new(), manifest: Value::Null };
            let mut routes = Routes::from_build(&tree, &application, |name| {
                name.starts_with("app-").then(|| manifest.into())
            });
            routes.mark_changed(&tree, &[changed.into()]);
            routes.to_load().iter().map(|route| route.pattern.as_str()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(loaded_after("src/app/theme.css"), "/");
        assert_eq!(loaded_after("src/app/help/table.ts"), "/ /help/sizes");
        assert_eq!(loaded_after("src/app/club/layout.tsx"), "/ /club/a");
        assert_eq!(loaded_after("supabase/migrations/1_a.sql"), "/ /club/a /club/b /help/sizes");
    }
}
