//! A first shop from the real binary, with no model.

use std::path::Path;

use shopwright_tests::{Cli, Rig};

use crate::repository;

#[tokio::test]
async fn new_with_a_spec_commits_a_shop_that_passed_every_check() {
    let (cli, spec) = (Cli::new(Vec::new()), repository("examples/shop.json"));
    let project = cli.json(0, &["new", "pots", "--spec", spec.to_str().unwrap()]).await;

    let receipt = &project["receipt"];
    assert_eq!(receipt["status"], "committed", "{receipt:#}");
    let checks: Vec<_> = receipt["checks"].as_array().unwrap().iter().map(|check| &check["status"]).collect();
    assert_eq!(checks, ["passed"; 4], "{receipt:#}");

    let repository = Path::new(project["repo"].as_str().unwrap());
    assert_eq!(Rig::commits(repository), [receipt["commit"].as_str().unwrap()]);
    assert!(Rig::file(repository, "lib/site.ts").contains("name: \"Slip & Ember\""));
}
