//! The addresses that a project serves, read from the files under `app/`.

use std::{collections::BTreeSet, sync::LazyLock};

use shopwright_protocol::Tree;

use crate::scaffold;

const PUBLIC_FOLDER: &str = "app/(site)";

/// The file that a generated page at `path` is written to.
pub(crate) fn page_file(path: &str) -> String {
    format!("{PUBLIC_FOLDER}{}/page.tsx", path.trim_end_matches('/'))
}

/// Every page and route handler: its file, and its path with `[dynamic]` parts as they are.
fn all(tree: &Tree) -> impl Iterator<Item = (&str, String)> {
    tree.under("app/").filter_map(|(file, _)| {
        let (folder, name) = file.rsplit_once('/')?;
        let parts: Vec<_> = folder.split('/').skip(1).filter(|part| !part.starts_with('(')).collect();
        matches!(name, "page.tsx" | "page.jsx" | "route.ts" | "route.tsx")
            .then(|| (file, format!("/{}", parts.join("/"))))
    })
}

/// The pages of the public site whose path is fixed: their files and paths.
pub fn public_pages(tree: &Tree) -> impl Iterator<Item = (&str, String)> {
    all(tree).filter(|(file, path)| {
        file.starts_with(PUBLIC_FOLDER) && file.ends_with("/page.tsx") && !path.contains('[')
    })
}

/// Whether `path` is, or is under, one of the scaffold's own pages.
pub(crate) fn is_built_in(path: &str) -> bool {
    fn first_part(path: &str) -> &str {
        path.split('/').nth(1).unwrap_or_default()
    }
    static TAKEN: LazyLock<BTreeSet<String>> =
        LazyLock::new(|| all(&scaffold()).map(|(_, path)| first_part(&path).to_owned()).collect());
    path != "/" && TAKEN.contains(first_part(path))
}

pub fn is_served(tree: &Tree, path: &str) -> bool {
    tree.contains(&format!("public{path}")) || all(tree).any(|(_, route)| matches(&route, path))
}

fn matches(route: &str, path: &str) -> bool {
    let mut given = path.split('/').filter(|part| !part.is_empty());
    for part in route.split('/').filter(|part| !part.is_empty()) {
        match given.next() {
            _ if part.starts_with("[[...") => return true,
            Some(_) if part.starts_with("[...") => return true,
            Some(given) if given == part || part.starts_with('[') => {}
            _ => return false,
        }
    }
    given.next().is_none()
}
