//! The zip that Netlify builds.

use std::io::{Cursor, Write};

use shopwright_protocol::{Context, FileKind, Result, Tree};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

/// A site that was made through the API has no build settings, so a project without its own gets these.
/// Netlify installs an adapter that is named here, and without one would publish the build's files as they are.
const SETTINGS: &str = r#"[build]
command = "npm run build"
publish = ".next"

[[plugins]]
package = "@netlify/plugin-nextjs"
"#;

pub fn source_zip(tree: &Tree) -> Result<Vec<u8>> {
    let mut tree = tree.clone();
    if !tree.contains("netlify.toml") {
        tree.write("netlify.toml", SETTINGS);
    }
    write(&tree).context("zipping the source")
}

fn write(tree: &Tree) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (path, file) in tree.iter() {
        match file.kind {
            FileKind::Regular | FileKind::Executable => {
                let mode = if file.kind == FileKind::Executable { 0o755 } else { 0o644 };
                zip.start_file(path, options.unix_permissions(mode))?;
                zip.write_all(&file.content)?;
            }
            FileKind::Symlink => zip.add_symlink(path, String::from_utf8_lossy(&file.content), options)?,
            FileKind::Submodule | FileKind::Withheld => {}
        }
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_keeps_its_own_settings_and_else_gets_the_adapter() {
        let settings = |tree: Tree| {
            let mut zip = zip::ZipArchive::new(Cursor::new(source_zip(&tree).unwrap())).unwrap();
            std::io::read_to_string(zip.by_name("netlify.toml").unwrap()).unwrap()
        };
        assert_eq!(settings(Tree::from([("netlify.toml", "# Mine")])), "# Mine");
        assert!(settings(Tree::from([("package.json", "{}")])).contains("@netlify/plugin-nextjs"));
    }
}
