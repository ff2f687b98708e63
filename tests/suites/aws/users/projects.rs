use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Status;
use shopwright_tests::{Api, Latch, Rig, SMALL_PROJECT, Turn, eventually};

use super::{invited, outcome, stored};

#[tokio::test]
async fn a_collaborator_works_in_the_project_but_does_not_govern_it() {
    let rig = Rig::start().await;
    let (ada, _) = (invited(&rig, "ada").await, invited(&rig, "bo").await);
    let repository = rig.project("mugs", &SMALL_PROJECT).await;
    assert_eq!(
        outcome(&rig, "PUT /v1/projects/mugs/collaborators/nobody", Value::Null).await,
        "no_such_user"
    );
    assert_eq!(
        outcome(&rig, "POST /v1/projects/mugs/transfer", json!({"to": "ada"})).await,
        "not_a_collaborator"
    );
    for name in ["ada", "Ada", "bo"] {
        rig.send(Method::PUT, &format!("/v1/projects/mugs/collaborators/{name}"), Value::Null).await;
    }
    assert_eq!(ada.get("/v1/projects/mugs/collaborators").await["collaborators"], json!(["ada", "bo"]));

    rig.model.on("A private thought", [Turn::say("Noted.")]);
    rig.model.on("Add a note", [Turn::write("note.md", "Hello\n"), Turn::say("Added.")]);
    let owners_run = rig.chat("mugs", "A private thought").await.receipt.run;
    let receipt = ada.chat("mugs", "Add a note").await.receipt;
    assert_eq!((receipt.status, Rig::file(&repository, "note.md").as_str()), (Status::Committed, "Hello"));
    assert_eq!(rig.model.heard("user"), ["Add a note"]);
    assert_eq!(outcome(&ada, &format!("GET /v1/runs/{owners_run}"), Value::Null).await, "no_such_run");

    for call in
        ["PUT collaborators/ada", "DELETE collaborators/bo", "POST transfer", "POST delete", "PUT repository"]
    {
        assert_eq!(
            outcome(&ada, &call.replace(' ', " /v1/projects/mugs/"), json!({})).await,
            "owner_only",
            "{call}"
        );
    }
    assert_eq!(outcome(&ada, "DELETE /v1/projects/mugs/collaborators/ada", Value::Null).await, "ok");
    assert_eq!(ada.get("/v1/projects").await, json!([]));
    assert_eq!(outcome(&ada, &format!("GET /v1/runs/{}", receipt.run), Value::Null).await, "no_such_project");
}

#[tokio::test]
async fn sharing_never_changes_what_a_name_means() {
    let rig = Rig::start().await;
    let ada = invited(&rig, "ada").await;
    let (hers, shared) = (
        ada.post("/v1/projects", json!({"name": "mugs"})).await,
        rig.post("/v1/projects", json!({"name": "mugs"})).await,
    );
    rig.send(Method::PUT, "/v1/projects/mugs/collaborators/ada", Value::Null).await;
    assert_eq!(ada.get("/v1/projects/mugs").await, hers);
    assert_eq!(ada.get(&format!("/v1/projects/{}", shared["id"].as_str().unwrap())).await, shared);
    assert_eq!(ada.get("/v1/projects").await.as_array().unwrap().len(), 2);
    assert_eq!(outcome(&rig, "POST /v1/projects", json!({"name": hers["id"]})).await, "bad_name");
}

#[tokio::test]
async fn deleting_a_project_stops_its_runs_and_leaves_nothing_of_it() {
    let rig = Rig::start().await;
    let ada = invited(&rig, "ada").await;
    let (doomed, kept) =
        (rig.project("doomed", &SMALL_PROJECT).await, rig.project("kept", &SMALL_PROJECT).await);
    let id = rig.get("/v1/projects/doomed").await["id"].as_str().unwrap().to_owned();
    rig.send(Method::PUT, "/v1/projects/doomed/collaborators/ada", Value::Null).await;
    let thinking = Latch::default();
    rig.model.on(
        "Our secret plan",
        [Turn::write("plan.md", &"A long plan.\n".repeat(2000)), Turn::say("Written.")],
    );
    rig.model.on("Our secret doubt", [Turn::say("Hmm.").held_by(&thinking)]);
    ada.chat("doomed", "Our secret plan").await;
    let _still_running = rig.start("doomed", &Api::message("Our secret doubt")).await;
    thinking.reached().await;

    assert_eq!(
        outcome(&rig, "POST /v1/projects/doomed/delete", json!({"confirm": "kept"})).await,
        "not_confirmed"
    );
    rig.post("/v1/projects/doomed/delete", json!({"confirm": "doomed"})).await;
    assert_eq!(ada.get("/v1/projects").await, json!([]));
    thinking.abandoned().await;

    eventually(async || {
        stored(&rig).iter().all(|item| !item.starts_with(&format!("project#{id}"))).then_some(())
    })
    .await;
    // A user's statement still says what they paid for each run.
    let left = stored(&rig)
        .into_iter()
        .filter(|item| item.contains("Our secret") || (item.contains(&id) && !item.starts_with("ledger")));
    assert_eq!(Vec::from_iter(left), [""; 0]);
    let files = walkdir::WalkDir::new(rig.home()).into_iter().map(|entry| entry.unwrap().into_path());
    assert_eq!(files.filter(|path| path.to_string_lossy().contains(&id)).count(), 0);
    assert!(!doomed.exists() && kept.exists());
    rig.project("doomed", &[]).await;
}
