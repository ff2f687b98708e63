//! The git host, the store, the blobs or the queue fails at one call of a run, for each call in turn.

use std::future::ready;

use futures::{StreamExt, future::join_all, stream};
use serde_json::json;
use shopwright_protocol::{Receipt, Status};
use shopwright_standins::{GitServer, HttpFault, Owner, git};
use shopwright_tests::{
    Rig, SMALL_PROJECT,
    patient::{self, assert_true},
};

use crate::{
    RENAME, rename,
    tripwire::{Mishap, Tripwire},
};

const SHORT_LEASE: [(&str, &str); 1] = [("SHOPWRIGHT_LEASE_SECONDS", "1")];

async fn rename_patiently(rig: &Rig) -> Receipt {
    rig.model.on(RENAME, rename());
    patient::chat(rig, "shop", RENAME).await
}

/// Says whether the run made that many calls.
async fn storage_fails_at(call: usize, mishap: Mishap) -> bool {
    let mut rig = Rig::with_settings(&SHORT_LEASE).await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let mut tripwire = None;
    rig.restart(|storage| tripwire.insert(Tripwire::new(mishap, call, &storage)).storage()).await;
    rig.process.app.start_workers();

    let (receipt, context) = (rename_patiently(&rig).await, format!("{mishap:?} at call {call}"));
    assert_true(&receipt, &repository, &context);
    if mishap != Mishap::FullDisk {
        assert_eq!(receipt.status, Status::Committed, "{context}: {receipt:#?}");
        assert_eq!(rig.model.tries(RENAME), [1, 1, 1], "{context}");
    }
    tripwire.unwrap().tripped.is_cancelled()
}

#[tokio::test(flavor = "multi_thread")]
async fn whichever_call_to_storage_fails_the_receipt_is_true() {
    let at_each_call = |mishap| {
        let runs = stream::iter(0..).map(move |call| storage_fails_at(call, mishap));
        runs.buffered(4).take_while(|was_reached| ready(*was_reached)).count()
    };
    let calls = join_all([Mishap::Outage, Mishap::LostReply, Mishap::FullDisk].map(at_each_call)).await;
    assert!(calls.iter().all(|calls| *calls > 20), "a run makes more calls than {calls:?}");
}

/// Says whether the run made that many requests.
async fn git_fails_at(request: usize, fault: HttpFault) -> bool {
    let (rig, folder) = (Rig::start().await, tempfile::tempdir().unwrap());
    git(folder.path(), &["init", "--bare", "--initial-branch=main", "shop.git"]);
    let repository = folder.path().join("shop.git");
    Owner::clone_of(&repository).push(&SMALL_PROJECT);
    let host = GitServer::start(folder.path(), None).await;
    rig.post(
        "/v1/projects",
        json!({"name": "shop", "repo": host.url("shop.git"), "token": GitServer::TOKEN}),
    )
    .await;

    host.faults.fail_after(request, fault);
    let (receipt, context) = (rename_patiently(&rig).await, format!("{fault:?} at request {request}"));
    assert_true(&receipt, &repository, &context);
    let was_reached = host.faults.mend();
    if fault == HttpFault::Revoked && was_reached {
        assert_eq!(receipt.error.as_ref().unwrap().code, "repository_denied", "{context}");
    } else {
        assert_eq!(receipt.status, Status::Committed, "{context}: {receipt:#?}");
    }
    assert!(!format!("{receipt:?}{:?}", rig.model.requests()).contains(GitServer::TOKEN));
    was_reached
}

#[tokio::test(flavor = "multi_thread")]
async fn whichever_request_to_the_git_host_fails_the_receipt_is_true() {
    let at_each_request = |fault| {
        let runs = stream::iter(0..).map(move |request| git_fails_at(request, fault));
        // A hang takes a minute to notice, so all of them are waited for at once.
        runs.buffered(if fault == HttpFault::Hang { 16 } else { 2 })
            .take_while(|reached| ready(*reached))
            .count()
    };
    let requests = join_all(HttpFault::ALL.map(at_each_request)).await;
    assert!(requests.iter().all(|requests| *requests > 5), "a run makes more requests than {requests:?}");
}
