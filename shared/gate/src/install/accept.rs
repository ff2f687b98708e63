//! Decides whether what a builder returned from an install may be committed. A builder has run other
//! people's code, so its answer is taken on no trust.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};
use shopwright_protocol::{Error, FileChanges, Result, Tree};

use super::{NAME, PUBLIC_REGISTRY, is_range, layout_of, split_name};
use crate::{
    layout::{Manager, parse_json},
    report::pattern,
};

const DEPENDENCY_FIELDS: [&str; 4] =
    ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
/// The fields of an npm entry that say which code it is.
const IDENTITY: [&str; 6] = ["name", "version", "resolved", "integrity", "link", "inBundle"];

static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?-u)\d+\.\d+\.\d+([-+][\w.+-]+)?$"));
static INTEGRITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^sha(1|256|384|512)-[A-Za-z0-9+/]{27,}=*$"));

type Entries = Map<String, Value>;

/// Accepts changes to the dependency lists of the main application's `package.json` and to the
/// project's own lockfile, if each new entry is a registry package with an integrity hash.
pub fn accept_install(before: &Tree, changes: &FileChanges) -> Result<()> {
    let layout = layout_of(before)?;
    let (root, application) = layout.main();
    for (path, content) in changes {
        let (old, new) = (before.text(path).unwrap_or_default(), content.as_ref().and_then(|it| it.text()));
        let fault = match new {
            Some(new) if *path == application.path("package.json") => {
                check_manifest(&application.manifest, new)
            }
            Some(new) if Some(path) == root.lockfile.as_ref() => match root.manager {
                Manager::Npm => check_npm(old, new),
                Manager::Pnpm => check_pnpm(old, new),
            },
            _ => Err("an install does not change this file".into()),
        };
        fault.map_err(|why| {
            Error::invalid("untrusted_install", format_args!("The new {path} was refused: {why}."))
                .hint("Choose a package that comes, with all that it depends on, from the npm registry.")
        })?;
    }
    Ok(())
}

fn check_manifest(old: &Value, new: &str) -> Result<(), String> {
    let new = parse_json(new).map_err(|cause| cause.to_string())?;
    let fields: BTreeSet<&String> =
        [old, &new].into_iter().filter_map(Value::as_object).flat_map(Map::keys).collect();
    for field in fields.into_iter().filter(|field| old[field] != new[field]) {
        if !DEPENDENCY_FIELDS.contains(&field.as_str()) {
            return Err(format!("it changes `{field}`"));
        }
        for (name, range) in new[field].as_object().into_iter().flatten() {
            if old[field][name] != *range && !(NAME.is_match(name) && range.as_str().is_some_and(is_range)) {
                return Err(not_from_registry(name));
            }
        }
    }
    Ok(())
}

fn check_npm(old: &str, new: &str) -> Result<(), String> {
    let entries = |text| Some(parse_json(text).ok()?.get("packages")?.as_object()?.clone());
    let (old, new) = (entries(old).unwrap_or_default(), entries(new).ok_or("it lists no packages")?);
    let known: BTreeSet<&str> =
        old.values().filter_map(|entry| registry_of(entry["resolved"].as_str()?)).collect();
    for (place, entry) in &new {
        let is_old =
            old.get(place).is_some_and(|old| IDENTITY.iter().all(|field| old[field] == entry[field]));
        if place.is_empty() || is_old {
            continue;
        }
        let (parent, folder) = place.rsplit_once("node_modules/").ok_or_else(|| not_from_registry(place))?;
        let name = entry["name"].as_str().unwrap_or(folder);
        // A bundled package comes inside its parent's archive, under its parent's hash.
        let is_bundled =
            entry["inBundle"] == true && is_bundled_by_package(&new, parent) && entry["resolved"].is_null();
        let version = entry["version"].as_str().unwrap_or_default();
        let is_sound = is_release(name, version)
            && NAME.is_match(folder)
            && !place.contains("..")
            && entry["link"].is_null()
            && (is_bundled || has_integrity(entry))
            && is_registry_archive(&entry["resolved"], name, version, &known);
        if !is_sound {
            return Err(not_from_registry(name));
        }
    }
    Ok(())
}

fn is_bundled_by_package(entries: &Entries, parent: &str) -> bool {
    parent.contains("node_modules/") && entries.contains_key(parent.trim_end_matches('/'))
}

fn check_pnpm(old: &str, new: &str) -> Result<(), String> {
    let (old, new) =
        (pnpm_entries(old).unwrap_or_default(), pnpm_entries(new).ok_or("it is not valid YAML")?);
    let known: BTreeSet<&str> =
        old.values().filter_map(|entry| registry_of(entry["tarball"].as_str()?)).collect();
    for (key, resolution) in new.iter().filter(|(key, resolution)| old.get(*key) != Some(resolution)) {
        // Version 6 of the format has a leading slash, and peers in parentheses.
        let (name, version) = split_name(key.trim_start_matches('/').split('(').next().unwrap_or_default());
        let version = version.unwrap_or_default();
        let mut fields = resolution.as_object().into_iter().flat_map(Map::keys);
        let is_sound = is_release(name, version)
            && has_integrity(resolution)
            && fields.all(|field| field == "integrity" || field == "tarball")
            && is_registry_archive(&resolution["tarball"], name, version, &known);
        if !is_sound {
            return Err(not_from_registry(name));
        }
    }
    Ok(())
}

/// Where each package comes from, in all of the file's documents. A link to a folder is an entry too.
fn pnpm_entries(text: &str) -> Option<Entries> {
    let mut entries = Entries::new();
    for (index, document) in serde_norway::Deserializer::from_str(text).enumerate() {
        let document = Value::deserialize(document).ok()?;
        for (key, entry) in document["packages"].as_object().into_iter().flatten() {
            let repeated = entries.get(key).is_some_and(|first| *first != entry["resolution"]);
            entries.insert(
                if repeated { format!("{key}({index})") } else { key.clone() },
                entry["resolution"].clone(),
            );
        }
        add_links(&document, &mut entries);
    }
    Some(entries)
}

fn add_links(value: &Value, entries: &mut Entries) {
    match value {
        Value::String(text) if text.starts_with("link:") => drop(entries.insert(text.clone(), Value::Null)),
        Value::Object(fields) => fields.values().for_each(|field| add_links(field, entries)),
        _ => {}
    }
}

fn is_release(name: &str, version: &str) -> bool {
    NAME.is_match(name) && VERSION.is_match(version)
}

fn has_integrity(entry: &Value) -> bool {
    entry["integrity"].as_str().is_some_and(|hashes| hashes.split(' ').all(|hash| INTEGRITY.is_match(hash)))
}

/// With no address, the package manager asks its registry. Otherwise the address must be this very
/// release on the public registry, or on one that the lockfile already used.
fn is_registry_archive(address: &Value, name: &str, version: &str, known: &BTreeSet<&str>) -> bool {
    let archive = format!("{name}/-/{}-{version}.tgz", name.rsplit('/').next().unwrap_or(name));
    let registry = address.as_str().and_then(|address| address.strip_suffix(&archive));
    address.is_null()
        || registry.is_some_and(|registry| registry == PUBLIC_REGISTRY || known.contains(registry))
}

/// `https://host/path/` of `https://host/path/name/-/name-1.0.0.tgz`.
fn registry_of(address: &str) -> Option<&str> {
    let (package, _) = address.split_once("/-/")?;
    let end = package.find("/@").or_else(|| package.rfind('/'))?;
    Some(&address[..=end])
}

fn not_from_registry(name: &str) -> String {
    format!("{name} is not a registry package with an integrity hash")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const HASH: &str = "sha512-AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==";
    const MANIFEST: &str = r#"{"dependencies": {"next": "16", "old": "github:owner/old"}}"#;

    fn is_accepted(lockfile: (&str, &str), path: &str, text: &str) -> bool {
        let before = Tree::from([("package.json", MANIFEST), ("app/page.js", ""), lockfile]);
        accept_install(&before, &FileChanges::from([(path.into(), Some(text.into()))])).is_ok()
    }

    #[test]
    fn a_manifest_may_gain_only_registry_ranges() {
        let accepted = |path, text: &str| is_accepted(("package-lock.json", "{}"), path, text);
        assert!(accepted("package.json", &MANIFEST.replace(r#""16""#, r#""16", "zod": "^4.0.0""#)));
        assert!(!accepted("package.json", &MANIFEST.replace(r#""16""#, r#""16", "zod": "file:../zod""#)));
        assert!(!accepted("package.json", &MANIFEST.replace("}}", r#"}, "scripts": {"build": "true"}}"#)));
        assert!(!accepted("pnpm-lock.yaml", "packages: {}") && !accepted("app/page.js", "changed"));
    }

    #[test]
    fn new_npm_entries_need_the_registry_and_a_hash() {
        let old = json!({"packages": {"": {}, "node_modules/old": {"version": "1.0.0", "resolved": "git+ssh://host/old"}}});
        let accepted = |place: &str, entry: Value| {
            let mut new = old.clone();
            new["packages"][place] = entry;
            is_accepted(("package-lock.json", &old.to_string()), "package-lock.json", &new.to_string())
        };
        let from = |address: &str| json!({"version": "1.0.0", "integrity": HASH, "resolved": address});
        assert!(accepted("node_modules/a", json!({"version": "1.0.0", "integrity": HASH})));
        assert!(accepted("node_modules/@s/a", from(&format!("{PUBLIC_REGISTRY}@s/a/-/a-1.0.0.tgz"))));
        assert!(accepted("node_modules/old/node_modules/a", json!({"version": "1.0.0", "inBundle": true})));

        assert!(!accepted("node_modules/a", json!({"version": "1.0.0"})));
        assert!(!accepted("node_modules/a", json!({"version": "1.0.0", "inBundle": true})));
        assert!(!accepted("node_modules/a", json!({"link": true, "resolved": "../a"})));
        assert!(!accepted("node_modules/a", from("https://elsewhere.invalid/a/-/a-1.0.0.tgz")));
        assert!(!accepted("node_modules/a", from(&format!("{PUBLIC_REGISTRY}b/-/b-1.0.0.tgz"))));
        assert!(!accepted(
            "node_modules/old",
            json!({"version": "1.0.0", "resolved": "git+ssh://other/old"})
        ));
    }

    #[test]
    fn new_pnpm_entries_need_the_registry_and_a_hash() {
        let old = "packages:\n  old@1.0.0:\n    resolution: {type: git, repo: somewhere}\n";
        let accepted =
            |more: &str| is_accepted(("pnpm-lock.yaml", old), "pnpm-lock.yaml", &format!("{old}{more}"));
        let entry =
            |key: &str, more: &str| format!("  '{key}':\n    resolution: {{integrity: {HASH}{more}}}\n");
        assert!(accepted(&entry("@s/a@1.0.0", "")) && accepted(&entry("/a@1.0.0(react@19.0.0)", "")));

        assert!(!accepted(&entry("a@1.0.0", ", tarball: 'https://elsewhere.invalid/a.tgz'")));
        assert!(!accepted(&entry("a@file:a.tgz", "")) && !accepted("  a@1.0.0:\n    resolution: {}\n"));
        assert!(!accepted("importers:\n  .:\n    dependencies:\n      a: {version: 'link:../a'}\n"));
    }
}
