use std::path::Path;

use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};
use shopwright_standins::{Owner, git};
use shopwright_tests::{Rig, SMALL_PROJECT, Turn};

use crate::{SHOP, column};

async fn write(rig: &Rig, path: &str, content: &str) -> String {
    let arguments = json!({"path": path, "content": content});
    rig.tool("shop", "create_or_update_file", arguments).await.receipt.commit.unwrap()
}

async fn restore(rig: &Rig, arguments: Value) -> Receipt {
    rig.tool("shop", "restore_version", arguments).await.receipt
}

fn tree(repository: &Path, commit: &str) -> String {
    git(repository, &["rev-parse", &format!("{commit}^{{tree}}")])
}

fn files(repository: &Path) -> String {
    git(repository, &["ls-tree", "--name-only", "HEAD"]).replace('\n', " ")
}

#[tokio::test]
async fn undo_is_a_new_commit_that_keeps_the_owners_and_goes_further_each_time() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    write(&rig, "a.md", "A").await;
    let owners = Owner::clone_of(&repository).push(&[("b.md", "B")]);
    write(&rig, "c.md", "C").await;
    let before = Rig::commits(&repository);

    let undone = restore(&rig, json!({"action": "undo"})).await;
    assert_eq!(tree(&repository, &undone.commit.unwrap()), tree(&repository, &owners));
    assert_eq!(Rig::commits(&repository)[1..], before);

    restore(&rig, json!({"action": "undo"})).await;
    assert_eq!(files(&repository), "README.md app b.md package.json");
    assert_eq!(restore(&rig, json!({"action": "undo"})).await.error.unwrap().code, "nothing_to_undo");
}

#[tokio::test]
async fn returning_to_a_version_says_what_stays_and_a_conflict_changes_nothing() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let first = write(&rig, "a.md", "A\n").await;
    write(&rig, "c.md", "C").await;
    Owner::clone_of(&repository).push(&[("a.md", "The owner's\n")]);
    write(&rig, "d.md", "D").await;

    let returned = restore(&rig, json!({"action": "return_to", "version": &first[..7]})).await;
    assert!(returned.text.contains("Kept: 1 commit"), "{}", returned.text);
    assert_eq!(files(&repository), "README.md a.md app package.json");

    let blocked = restore(&rig, json!({"action": "undo", "version": first})).await;
    assert_eq!((blocked.error.unwrap().code.as_str(), blocked.commit), ("changed_since", None));
    assert_eq!(Rig::file(&repository, "a.md"), "The owner's");
}

#[tokio::test]
async fn an_undo_leaves_migrations_in_place() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let migration = "supabase/migrations/1_mugs.sql";
    let commit =
        Owner::clone_of(&repository).push(&[(migration, "create table mugs ();"), ("mugs.md", "Mugs")]);
    let undone = restore(&rig, json!({"action": "undo", "version": commit})).await;
    assert!(undone.text.contains("Not undone") && undone.text.contains(migration), "{}", undone.text);
    assert_eq!(files(&repository), "README.md app package.json supabase");
}

#[tokio::test]
async fn a_rejected_draft_can_be_staged_again_and_mended() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_REPAIR_ROUNDS", "0")]).await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on(
        "Add a price",
        [Turn::write("price.ts", "export const price = TYPE_ERROR;\n"), Turn::say("Added.")],
    );
    assert_eq!(rig.chat("shop", "Add a price").await.receipt.status, Status::Rejected);

    let again = Turn::call("restore_version", json!({"action": "draft"}));
    rig.model.on(
        "Try again",
        [again, Turn::read("price.ts"), Turn::edit("price.ts", "TYPE_ERROR", "12"), Turn::say("Mended.")],
    );
    assert_eq!(rig.chat("shop", "Try again").await.receipt.status, Status::Committed);
    assert_eq!(Rig::file(&repository, "price.ts"), "export const price = 12;");
}

#[tokio::test]
async fn versions_come_with_receipts_and_diffs_but_no_secrets() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &[]).await;
    assert_eq!(rig.get(&format!("{SHOP}/versions")).await, json!([]));
    let owners = Owner::clone_of(&repository).push(&[("package.json", "{}"), (".env", "PASSWORD=hunter2")]);
    let ours = write(&rig, "a.md", "Hello\n").await;

    let versions = rig.get(&format!("{SHOP}/versions")).await;
    assert_eq!(column(&versions, "commit"), [&ours, &owners]);
    assert_eq!(
        (&versions[0]["receipt"]["status"], &versions[1]["receipt"]),
        (&json!("committed"), &Value::Null)
    );
    let diff = &rig.get(&format!("{SHOP}/versions/{}", &ours[..7])).await["diff"];
    assert!(diff[0]["path"] == "a.md" && diff[0]["patch"].as_str().unwrap().ends_with("+Hello\n"), "{diff}");
    let diff = &rig.get(&format!("{SHOP}/versions/{owners}")).await["diff"];
    assert_eq!(diff[0], json!({"path": ".env", "patch": null}));
}
