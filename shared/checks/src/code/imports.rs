//! Resolves an import to a file of the repository, as TypeScript does.

use std::collections::HashMap;

use shopwright_protocol::Tree;

use super::jsonc;

const ENDINGS: &[&str] =
    &["", ".ts", ".tsx", ".js", ".jsx", ".mjs", "/index.ts", "/index.tsx", "/index.js", "/index.jsx"];
const MAX_EXTENDS: usize = 5;

/// Whether `specifier` names `package`, or something inside that package or scope.
pub(super) fn is_in_package(specifier: &str, package: &str) -> bool {
    specifier.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A `paths` entry, such as `@/*` → `src/*`, with its target relative to the repository's root.
struct Alias {
    from: String,
    to: String,
}

pub(super) struct Resolver<'a> {
    tree: &'a Tree,
    aliases_by_config: HashMap<String, Vec<Alias>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self { tree, aliases_by_config: HashMap::new() }
    }

    /// `None` for a package, or a file that does not exist.
    pub(super) fn resolve(&mut self, importer: &str, specifier: &str) -> Option<String> {
        let tree = self.tree;
        if specifier.starts_with('.') {
            return existing_file(tree, &join(folder_of(importer), specifier));
        }
        let config = nearest_config(tree, importer)?;
        let aliases = self.aliases_by_config.entry(config).or_insert_with_key(|config| aliases(tree, config));
        aliases.iter().find_map(|Alias { from, to }| match from.split_once('*') {
            Some((prefix, suffix)) => {
                existing_file(tree, &to.replace('*', specifier.strip_prefix(prefix)?.strip_suffix(suffix)?))
            }
            None => existing_file(tree, to).filter(|_| from == specifier),
        })
    }
}

fn existing_file(tree: &Tree, path: &str) -> Option<String> {
    // TypeScript lets `./a.js` stand for `a.ts`.
    let path = path.strip_suffix(".js").unwrap_or(path);
    ENDINGS.iter().map(|ending| format!("{path}{ending}")).find(|candidate| tree.contains(candidate))
}

fn nearest_config(tree: &Tree, path: &str) -> Option<String> {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash]).chain([""]);
    folders
        .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| join(folder, name)))
        .find(|config| tree.contains(config))
}

fn aliases(tree: &Tree, config: &str) -> Vec<Alias> {
    let mut config = config.to_owned();
    for _ in 0..MAX_EXTENDS {
        let Some(settings) = tree.text(&config).and_then(|text| jsonc::parse(text).ok()) else { break };
        let options = &settings["compilerOptions"];
        let base_url = options["baseUrl"].as_str();
        let base = join(folder_of(&config), base_url.unwrap_or("."));
        let paths = options["paths"].as_object().into_iter().flatten().flat_map(|(from, targets)| {
            targets.as_array().into_iter().flatten().filter_map(|to| Some((from.as_str(), to.as_str()?)))
        });
        let aliases: Vec<_> = paths
            .chain(base_url.map(|_| ("*", "*")))
            .map(|(from, to)| Alias { from: from.to_owned(), to: join(&base, to) })
            .collect();
        match settings["extends"].as_str() {
            Some(parent) if aliases.is_empty() => config = join(folder_of(&config), parent),
            _ => return aliases,
        }
    }
    Vec::new()
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_nearest_configuration() {
        let tree = Tree::from([
            ("base.json", r#"{"compilerOptions": {"paths": {"db": ["./packages/db"]}}}"#),
            ("web/tsconfig.json", r#"{"compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["./*"],}}}"#),
            ("docs/tsconfig.json", r#"{"extends": "../base.json"}"#),
            ("web/src/lib/a.ts", ""),
            ("packages/db/index.ts", ""),
        ]);
        let mut resolver = Resolver::new(&tree);
        for specifier in ["@/lib/a", "lib/a", "../lib/a.js"] {
            assert_eq!(resolver.resolve("web/src/app/error.tsx", specifier).unwrap(), "web/src/lib/a.ts");
        }
        assert_eq!(resolver.resolve("docs/app/error.tsx", "db").unwrap(), "packages/db/index.ts");
        assert_eq!(resolver.resolve("web/src/app/error.tsx", "react"), None);
    }
}
