//! A short map of the repository, which saves the model a turn of listing files.

use std::collections::BTreeMap;

use shopwright_protocol::{Tree, path, text};

const MAX_BYTES: usize = 6000;

/// Every file by folder if that fits. Otherwise the deepest folders become counts until it does.
pub fn map(tree: &Tree) -> String {
    if tree.is_empty() {
        return "The repository is empty.".into();
    }
    let mut maps = [usize::MAX, 4, 3, 2, 1].into_iter().map(|depth| down_to(tree, depth));
    maps.find(|map| map.len() <= MAX_BYTES).unwrap_or_else(|| {
        format!("{}… ({} files in all; use list_files)", text::head(&down_to(tree, 0), MAX_BYTES), tree.len())
    })
}

/// Names the files that are at most `depth` folders down, and counts the rest.
fn down_to(tree: &Tree, depth: usize) -> String {
    let mut folders: BTreeMap<&str, (Vec<&str>, usize)> = BTreeMap::new();
    for file in tree.paths().filter(|file| !path::is_secret(file)) {
        match file.match_indices('/').nth(depth) {
            Some((slash, _)) => folders.entry(&file[..=slash]).or_default().1 += 1,
            None => {
                let name = path::file_name(file);
                folders.entry(&file[..file.len() - name.len()]).or_default().0.push(name);
            }
        }
    }
    let lines = folders.into_iter().map(|(folder, (names, deeper))| match (folder, deeper) {
        ("", _) => format!("./ {}", names.join(" ")),
        (_, 0) => format!("{folder} {}", names.join(" ")),
        _ => format!("{folder} ({})", text::count(deeper, "file")),
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use shopwright_protocol::File;

    use super::*;

    #[test]
    fn a_small_repository_is_listed_whole_but_for_its_secrets() {
        let tree =
            Tree::from([("package.json", ""), (".env", ""), ("app/page.tsx", ""), ("app/layout.tsx", "")]);
        assert_eq!(map(&tree), "./ package.json\napp/ layout.tsx page.tsx");
    }

    #[test]
    fn a_large_one_is_counted() {
        let files =
            (0..12_000).map(|n| format!("src/area{}/file{n}.ts", n % 3)).chain(["src/index.ts".into()]);
        let tree = files.map(|path| (path, File::regular(""))).collect();
        let counted =
            "src/ index.ts\nsrc/area0/ (4000 files)\nsrc/area1/ (4000 files)\nsrc/area2/ (4000 files)";
        assert_eq!(map(&tree), counted);
    }
}
