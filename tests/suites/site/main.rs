//! Generated sites under the real gate, and in a real browser.

#[path = "../../../shared/storefront/tests/site/arbitrary.rs"]
mod arbitrary;
mod browser;
mod examples;
mod first_shop;
mod random_specs;
mod sampler;

use std::{env, fs, path::PathBuf};

use serde_json::Value;
use shopwright_checks::code;
use shopwright_gate::{Builder, Candidate, LocalBuilder};
use shopwright_protocol::{CheckStatus, Tree};
use shopwright_storefront::{SeoChange, SiteSpec, generate, optimize_seo};
use shopwright_tests::cache;

fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The names in a folder of this repository, sorted, without their extensions.
fn names_in(folder: &str) -> Vec<String> {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut names: Vec<_> =
        paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

fn site_from(spec: Value) -> Tree {
    let spec = SiteSpec::from_json(spec).unwrap_or_else(|error| panic!("{error}"));
    let tree = Tree::default().with(&generate(&Tree::default(), &spec, &[]).unwrap().files);
    tree.with(&optimize_seo(&tree, &SeoChange::default()).unwrap().files)
}

async fn assert_passes_the_gate(tree: Tree) {
    let changed: Vec<&str> = tree.paths().collect();
    let findings: Vec<_> =
        code::inspect(&Tree::default(), &tree, &changed).iter().map(ToString::to_string).collect();
    assert_eq!(findings, Vec::<String>::new());

    // One name for all, so that each build starts from the cache of the last.
    let candidate = Candidate { project: "generated-sites".into(), tree, changed: Vec::new() };
    let checks = LocalBuilder::new(cache()).verify(candidate, &|_| {}).await.unwrap();
    assert_eq!(checks.len(), 3);
    assert!(checks.iter().all(|check| check.status == CheckStatus::Passed), "{checks:#?}");
}

/// The flag that saves screenshots, if `SCREENSHOTS` names a folder for them.
fn screenshots(site: &str) -> Option<String> {
    Some(format!("--shots={}/{site}", env::var("SCREENSHOTS").ok()?))
}
