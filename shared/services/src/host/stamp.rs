//! How a running site tells which commit it was built from.

use shopwright_protocol::{Tree, path::file_name};

use crate::fetch::{Fetched, Fetcher};

/// Our scaffold sends this with every response.
pub(super) const HEADER: &str = "x-shop-commit";
/// Any other project is given this file.
const FILE: &str = "shopwright-commit.txt";

pub fn stamped(tree: &Tree, commit: &str) -> Tree {
    let names_itself = |text: &str| text.to_ascii_lowercase().contains(HEADER);
    let mut stamped = tree.clone();
    for (path, manifest) in tree.iter().filter(|(path, _)| file_name(path) == "package.json") {
        let folder = path.trim_end_matches("package.json");
        let is_application =
            folder.is_empty() || manifest.text().is_some_and(|text| text.contains("\"next\""));
        let config = format!("{folder}next.config.");
        if is_application && !tree.under(&config).any(|(_, file)| file.text().is_some_and(names_itself)) {
            stamped.write(format!("{folder}public/{FILE}"), commit);
        }
    }
    stamped
}

pub(super) async fn served_commit(fetcher: &Fetcher, site: &str, home: &Fetched) -> Option<String> {
    if let Some(commit) = home.header(HEADER) {
        return Some(commit.to_owned());
    }
    let stamp = fetcher.get(&format!("{site}/{FILE}"), 64).await.ok()?;
    Some(String::from_utf8_lossy(&stamp.body).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_application_in_a_folder_is_stamped_there() {
        let tree = Tree::from([
            ("web/package.json", r#"{"dependencies": {"next": "16"}}"#),
            ("ui/package.json", "{}"),
        ]);
        let added = Vec::from_iter(tree.changes_to(&stamped(&tree, "abc")).into_keys());
        assert_eq!(added, ["web/public/shopwright-commit.txt"]);
    }
}
