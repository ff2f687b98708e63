//! Paths inside a repository: which are valid, and which hold secrets.

use crate::{Error, Result};

const MAX_PATH_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 255;

/// The canonical form of a path that a model or a user typed. It never leaves the repository.
pub fn normalize(typed: &str) -> Result<String> {
    let refuse = |why: &str| {
        Error::invalid("bad_path", format_args!("The path {:?} {why}.", crate::text::head(typed, 200)))
            .hint("Give a path from the repository's root, such as app/page.tsx.")
    };
    if typed.starts_with(['/', '~']) || typed.split('/').any(|name| name == "..") {
        return Err(refuse("is outside the repository"));
    }
    if typed.contains(|c: char| c.is_control() || c == '\\') {
        return Err(refuse("holds a backslash or a control character"));
    }
    let names: Vec<&str> = typed.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    if names.is_empty() {
        return Err(refuse("names no file"));
    }
    if typed.len() > MAX_PATH_BYTES || names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(refuse("is too long"));
    }
    if names.iter().any(|name| name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git")) {
        return Err(refuse("belongs to git itself"));
    }
    Ok(names.join("/"))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A `.env*` file with real values, as opposed to a committed template.
pub fn is_env_file(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    name.starts_with(".env") && name != ".env.example"
}

/// A file that neither a model nor a build may see.
pub fn is_secret(path: &str) -> bool {
    const KEY_EXTENSIONS: [&str; 6] = ["pem", "key", "p12", "pfx", "jks", "keystore"];
    const KEY_NAMES: [&str; 6] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", ".git-credentials"];
    let name = file_name(path).to_ascii_lowercase();
    is_env_file(path)
        || KEY_NAMES.contains(&name.as_str())
        || name.rsplit_once('.').is_some_and(|(_, extension)| KEY_EXTENSIONS.contains(&extension))
}

/// A file that a model may not see. An install needs `.npmrc`, and gets it without its tokens.
pub fn may_hold_a_key(path: &str) -> bool {
    is_secret(path) || file_name(path) == ".npmrc"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_spellings_are_tidied() {
        assert_eq!(normalize("./app//(site)/./page.tsx").unwrap(), "app/(site)/page.tsx");
    }

    #[test]
    fn no_path_leaves_the_repository() {
        for path in
            ["../x", "a/../../x", "/etc/hosts", "~/x", "a\\b", ".git/config", "a/.GIT./x", "", ".", "a\nb"]
        {
            assert_eq!(normalize(path).unwrap_err().code, "bad_path", "{path:?}");
        }
    }

    #[test]
    fn only_the_env_template_is_public() {
        assert!(
            [".env", "apps/web/.env.local", ".ENV.production", "certs/site.pem"].into_iter().all(is_secret)
        );
        assert!(![".env.example", "lib/env.ts", "components/key.tsx"].into_iter().any(is_secret));
    }
}
