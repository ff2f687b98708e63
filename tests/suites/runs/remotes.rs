//! A repository that moves, refuses or vanishes while a run is under way.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use serde_json::json;
use shopwright_protocol::{Receipt, Status};
use shopwright_standins::{Owner, git};
use shopwright_tests::{Api, Rig, SMALL_PROJECT, Turn};

use crate::{RENAME, rename};

const PAGE: &str = SMALL_PROJECT[1].1;

/// Renames the mugs, while the owner does something during the first build.
async fn rename_while(rig: &Rig, repository: &Path, meanwhile: impl FnOnce(Owner)) -> Receipt {
    rig.model.on(RENAME, rename());
    let build = rig.builder.hold();
    let stream = rig.start("shop", &Api::message(RENAME)).await;
    build.reached().await;
    meanwhile(Owner::clone_of(repository));
    build.release();
    stream.finish().await.receipt
}

#[tokio::test]
async fn the_change_is_replayed_on_the_owners_push_and_verified_again() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let dearer = PAGE.replace("12", "15");
    let receipt = rename_while(&rig, &repository, |owner| _ = owner.push(&[("app/page.tsx", &dearer)])).await;

    let both = dearer.replace("Mugs", "Cups");
    assert_eq!((receipt.status, receipt.branch.as_deref()), (Status::Committed, Some("main")));
    assert_eq!(
        (Rig::commits(&repository).len(), Rig::file(&repository, "app/page.tsx").as_str()),
        (3, both.trim())
    );
    assert_eq!(rig.builder.verified().last().unwrap().text("app/page.tsx"), Some(both.as_str()));
}

#[tokio::test]
async fn nothing_ships_if_it_is_red_on_the_new_head() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let receipt = rename_while(&rig, &repository, |owner| _ = owner.push(&[("a.ts", "TYPE_ERROR")])).await;
    assert_eq!((receipt.status, Rig::commits(&repository).len()), (Status::Rejected, 2));
}

#[tokio::test]
async fn commits_that_the_owner_dropped_come_back_on_no_branch() {
    let conflicting = PAGE.replace("\"Mugs\"", "\"Mugs on sale\"");
    for (dropped_file, branch_is_main) in
        [(("leak.txt", "oops"), true), (("app/page.tsx", &*conflicting), false)]
    {
        let rig = Rig::start().await;
        let repository = rig.project("shop", &SMALL_PROJECT).await;
        let kept = Rig::commits(&repository).remove(0);
        let dropped = Owner::clone_of(&repository).push(&[dropped_file]);
        let receipt = rename_while(&rig, &repository, |owner| owner.rewind_to(&kept)).await;

        assert_eq!((receipt.status, receipt.branch.unwrap() == "main"), (Status::Committed, branch_is_main));
        assert_eq!(git(&repository, &["rev-parse", &format!("{}^", receipt.commit.unwrap())]), kept);
        assert!(!git(&repository, &["rev-list", "--all"]).contains(&dropped));
        assert!(!git(&repository, &["ls-tree", "HEAD"]).contains("leak.txt"));
    }
}

fn assert_set_aside(repository: &Path, receipt: Receipt, why: &str) {
    let branch = receipt.branch.unwrap();
    assert!(
        branch != "main" && receipt.text.contains(&branch) && receipt.text.contains(why),
        "{}",
        receipt.text
    );
    assert!(git(repository, &["show", &format!("{branch}:app/page.tsx")]).contains("Cups"));
    assert!(!Rig::file(repository, "app/page.tsx").contains("Cups"));
}

#[tokio::test]
async fn a_conflict_goes_to_a_side_branch() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let theirs = PAGE.replace("Mugs", "Bowls");
    let receipt = rename_while(&rig, &repository, |owner| _ = owner.push(&[("app/page.tsx", &theirs)])).await;
    assert_set_aside(&repository, receipt, "app/page.tsx");
}

#[tokio::test]
async fn a_protected_branch_gets_a_side_branch() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let hook = repository.join("hooks/update");
    fs::create_dir_all(repository.join("hooks")).unwrap();
    fs::write(&hook, "#!/bin/sh\n[ \"$1\" != refs/heads/main ] || { echo main is protected; exit 1; }\n")
        .unwrap();
    fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();
    rig.model.on(RENAME, rename());
    assert_set_aside(&repository, rig.chat("shop", RENAME).await.receipt, "refused the push");
}

#[tokio::test]
async fn an_empty_repository_keeps_its_own_name_for_the_default_branch() {
    let rig = Rig::start().await;
    git(rig.home(), &["init", "--bare", "--initial-branch=boutique/été", "theirs.git"]);
    let repository = rig.home().join("theirs.git");
    rig.post("/v1/projects", json!({"name": "shop", "repo": repository})).await;
    rig.model.on("Start", [Turn::call("scaffold_next_project", json!("")), Turn::say("Started.")]);

    let receipt = rig.chat("shop", "Start").await.receipt;
    assert_eq!((receipt.branch.as_deref(), Rig::commits(&repository).len()), (Some("boutique/été"), 1));
    let committed = git(&repository, &["ls-tree", "-r", "--name-only", "HEAD"]);
    assert_eq!(receipt.files.len(), committed.lines().count());
}

#[tokio::test]
async fn a_repository_that_is_gone_is_named_before_any_model_call() {
    let rig = Rig::start().await;
    fs::remove_dir_all(rig.project("shop", &SMALL_PROJECT).await).unwrap();
    let receipt = rig.chat("shop", RENAME).await.receipt;
    assert!(
        matches!(receipt.status, Status::Refused | Status::Failed) && receipt.text.contains("repository")
    );
    assert_eq!((receipt.charged_micros, rig.model.requests().len()), (0, 0));
}
