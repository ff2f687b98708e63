//! How a running site tells which commit it was built from.

use shopwright_protocol::Tree;

use crate::fetch::{Fetched, Fetcher};

/// Our scaffold sends this with every response.
pub(super) const HEADER: &str = "x-shop-commit";
/// Any other project is given this file.
const FILE: &str = "shopwright-commit.txt";

pub fn stamped(tree: &Tree, commit: &str) -> Tree {
    let names_itself = |text: &str| text.to_ascii_lowercase().contains(HEADER);
    let mut tree = tree.clone();
    if !tree.under("next.config.").any(|(_, file)| file.text().is_some_and(names_itself)) {
        tree.write(format!("public/{FILE}"), commit);
    }
    tree
}

pub(super) async fn served_commit(fetcher: &Fetcher, site: &str, home: &Fetched) -> Option<String> {
    if let Some(commit) = home.header(HEADER) {
        return Some(commit.to_owned());
    }
    let stamp = fetcher.get(&format!("{site}/{FILE}"), 64).await.ok()?;
    Some(String::from_utf8_lossy(&stamp.body).into_owned())
}
