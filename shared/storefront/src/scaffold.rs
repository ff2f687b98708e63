//! The Next.js project that every shop starts from.

use std::sync::LazyLock;

use rust_embed::Embed;
use shopwright_protocol::{File, Tree};

#[derive(Embed)]
#[folder = "scaffold"]
#[exclude = "node_modules/*"]
#[exclude = ".next/*"]
#[exclude = ".netlify/*"]
#[exclude = ".env"]
#[exclude = ".env*.local"]
#[exclude = "*.tsbuildinfo"]
#[exclude = "next-env.d.ts"]
struct Files;

static SCAFFOLD: LazyLock<Tree> = LazyLock::new(|| {
    Files::iter()
        .filter_map(|path| Some((path.to_string(), File::regular(Files::get(&path)?.data.into_owned()))))
        .collect()
});

/// The complete project, before any site spec is applied.
pub fn scaffold() -> Tree {
    SCAFFOLD.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_files_are_embedded_and_secrets_are_not() {
        let tree = scaffold();
        for path in ["shopwright.json", ".gitignore", ".env.example", "package.json", "app/layout.tsx"] {
            assert!(tree.contains(path), "{path} is missing");
        }
        assert_eq!(tree.without_secrets(), tree);
    }

    #[test]
    fn the_lockfile_pins_the_manifest_and_names_no_registry() {
        let tree = scaffold();
        let json = |path| serde_json::from_str::<serde_json::Value>(tree.text(path).unwrap()).unwrap();
        let (manifest, lockfile) = (json("package.json"), json("package-lock.json"));
        for kind in ["dependencies", "devDependencies"] {
            assert_eq!(manifest[kind], lockfile["packages"][""][kind]);
        }
        assert!(!tree.text("package-lock.json").unwrap().contains("\"resolved\""));
    }
}
