//! Which files a change reaches through imports.

use std::collections::{BTreeSet, HashMap};

use shopwright_protocol::Tree;

use super::{file_stem, imports::Resolver, outline};

/// The `changed` paths, and every script that loads one of them, directly or not.
pub fn dependents(tree: &Tree, changed: &[String]) -> BTreeSet<String> {
    let scripts: Vec<(&str, &str)> = tree
        .iter()
        .filter(|(path, _)| outline::is_script(path))
        .filter_map(|(path, file)| Some((path, file.text()?)))
        .collect();
    let mut resolver = Resolver::new(tree);
    let mut imports: HashMap<&str, Vec<String>> = HashMap::new();
    let mut reached: BTreeSet<String> = changed.iter().cloned().collect();
    let mut pending = changed.to_vec();
    while let Some(target) = pending.pop() {
        // Only a file that mentions the target's name is worth parsing.
        let name = file_stem(target.rsplit_once("/index.").map_or(&target, |(folder, _)| folder));
        let endings = ['"', '\'', '.', '/'].map(|next| format!("{name}{next}"));
        for &(path, text) in &scripts {
            if reached.contains(path) || !endings.iter().any(|ending| text.contains(ending)) {
                continue;
            }
            let loaded = imports.entry(path).or_insert_with(|| {
                let written = outline::read(path, text).unwrap_or_default().imports;
                written.iter().filter_map(|import| resolver.resolve(path, &import.specifier)).collect()
            });
            if loaded.contains(&target) {
                reached.insert(path.to_owned());
                pending.push(path.to_owned());
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_imports_backwards() {
        let tree = Tree::from([
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#),
            ("lib/money/index.ts", "export const cents = 1;"),
            ("components/price.tsx", "import { cents } from '../lib/money'; export const Price = cents;"),
            ("app/page.tsx", "import { Price } from '@/components/price'; export default Price;"),
            ("app/about/page.tsx", "export default () => 'price';"),
        ]);
        let reached = dependents(&tree, &["lib/money/index.ts".into()]);
        assert_eq!(Vec::from_iter(reached), ["app/page.tsx", "components/price.tsx", "lib/money/index.ts"]);
    }
}
