//! A run outlives its process, wherever that dies.

use std::path::{Path, PathBuf};

use futures::{StreamExt, stream};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_app::ledger::Statement;
use shopwright_protocol::{Receipt, Status};
use shopwright_tests::{Api, Rig, SMALL_PROJECT, Streaming, Turn, eventually};

use crate::tripwire::Tripwire;

const GRANTED_MICROS: u64 = 100_000_000;

async fn rig_with_a_short_lease() -> (Rig, PathBuf) {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_LEASE_SECONDS", "1"), ("SHOPWRIGHT_BALANCES", "true")]).await;
    rig.post("/v1/admin/users/owner/grants", json!({"micros": GRANTED_MICROS})).await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    (rig, repository)
}

/// Sends one message, kills the process at each of these points in turn, and checks how the run ends.
/// Says whether any of the points was reached.
async fn survives(rig: &mut Rig, repository: &Path, number: usize, points: &[usize]) -> bool {
    let (text, file) = (format!("Add note {number}"), format!("notes/{number}.md"));
    // Large enough that journal entries and jobs go to blobs.
    let write = Turn::write(&file, &"A line of the note.\n".repeat(500)).saying("Writing it.");
    rig.model.on(&text, [Turn::read("README.md").saying("Let me look."), write, Turn::say("Added.")]);
    let mut message = Api::message(&text);
    message["messages"][0]["id"] = json!(number.to_string());
    let commits_before = Rig::commits(repository).len();

    let (mut crashed, mut run, mut settled_tries) = (false, None, Vec::new());
    for &point in points {
        let mut tripwire = None;
        rig.restart(|storage| tripwire.insert(Tripwire::at(point, &storage)).storage()).await;
        rig.process.app.start_workers();
        let sending = async {
            let stream = rig.start("shop", &message).await;
            run = Some(stream.run.clone());
            stream.finish().await
        };
        crashed |= tripwire.unwrap().tripped.run_until_cancelled(sending).await.is_none();

        rig.restart(|storage| storage).await;
        if let Some(run) = &run {
            let finished_turns =
                rig.get(&format!("/v1/runs/{run}")).await["turns"].as_u64().unwrap() as usize;
            settled_tries
                .extend(rig.model.tries(&text).into_iter().take(finished_turns).skip(settled_tries.len()));
        }
    }

    rig.process.app.start_workers();
    if let Some(run) = &run {
        let receipt = format!("/v1/runs/{run}");
        // No client is attached: it is the watchdog that takes over.
        eventually(async || (rig.get(&receipt).await["status"] != "running").then_some(())).await;
    }
    let answer = rig.start("shop", &message).await.finish().await;
    let context = format!("run {number}, killed at {points:?}: {:#?}", answer.receipt);
    assert_eq!(answer.receipt.status, Status::Committed, "{context}");
    assert_eq!(answer.shown(), "Let me look.\n\nWriting it.\n\nAdded.", "{context}");
    let commits = Rig::commits(repository);
    assert_eq!(
        (commits.len(), commits.first()),
        (commits_before + 1, answer.receipt.commit.as_ref()),
        "{context}"
    );
    assert!(
        rig.model.tries(&text).starts_with(&settled_tries),
        "a finished turn was asked again in {context}"
    );
    assert_charged_once(rig, &answer.receipt, number + 1).await;
    crashed
}

async fn assert_charged_once(rig: &Rig, receipt: &Receipt, runs: usize) {
    let Statement { account, runs: lines, charged_micros, .. } =
        serde_json::from_value(rig.get("/v1/statement").await).unwrap();
    let (account, latest) = (account.unwrap(), lines[0].settled.unwrap());
    assert_eq!((lines.len(), latest.charged_micros), (runs, receipt.charged_micros));
    assert_eq!(
        (account.balance_micros, account.reserved_micros, account.charged_micros),
        (GRANTED_MICROS - charged_micros, 0, charged_micros)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crash_before_or_after_any_write_loses_nothing_and_repeats_nothing() {
    let attempt = |point| async move {
        let (mut rig, repository) = rig_with_a_short_lease().await;
        survives(&mut rig, &repository, 0, &[point]).await
    };
    let crashes =
        stream::iter(0..).map(attempt).buffered(8).take_while(|crashed| std::future::ready(*crashed));
    assert!(crashes.count().await > 60, "a run has more writes than that");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_runs_survive_crashes_at_random() {
    let home = |seed| async move {
        let (mut random, (mut rig, repository)) =
            (StdRng::seed_from_u64(seed), rig_with_a_short_lease().await);
        for number in 0..50 {
            let points: Vec<usize> =
                (0..random.random_range(1..=2)).map(|_| random.random_range(0..110)).collect();
            survives(&mut rig, &repository, number, &points).await;
        }
    };
    futures::future::join_all((0..20).map(home)).await;
}

#[tokio::test]
async fn a_run_is_handed_on_at_every_step_and_a_late_client_sees_it_whole() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_STEP_BUDGET_SECONDS", "0")]).await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let says: Vec<String> = (1..=20).map(|turn| format!("Turn {turn}.")).collect();
    let writes = says[..19].iter().map(|say| Turn::write("notes.md", say).saying(say));
    rig.model.on("Take notes", writes.chain([Turn::say(&says[19])]));

    let Streaming { run, .. } = rig.start("shop", &Api::message("Take notes")).await;
    let other = rig.another_process(rig.storage.clone()).await;
    other.app.start_workers();
    let answer = other.api.stream(&format!("/v1/runs/{run}/stream")).await.finish().await;
    assert_eq!((answer.receipt.status, answer.shown()), (Status::Committed, says.join("\n\n")));
    assert_eq!((rig.model.tries("Take notes"), Rig::commits(&repository).len()), (vec![1; 20], 2));
}

#[tokio::test]
async fn a_turn_with_600_kb_of_results_is_stored_and_resumed_with_its_signatures() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_STEP_BUDGET_SECONDS", "0")]).await;
    let (names, page) = (["a.md", "b.md", "c.md"], "0123456789012345678\n".repeat(10_000));
    rig.project("shop", &names.map(|name| (name, page.as_str()))).await;
    let reads = names.iter().fold(Turn::default(), |turn, name| turn.and("read_file", json!({"path": name})));
    rig.model.on("Read it all", [reads, Turn::say("Read.")]);

    assert_eq!(rig.chat("shop", "Read it all").await.receipt.status, Status::Answered);
    assert_eq!(rig.model.heard("tool").iter().filter(|result| result.ends_with(&page)).count(), 3);
    let sent_back = &rig.model.requests()[1]["messages"][2]["tool_calls"][0];
    assert_eq!(sent_back["extra_content"], json!({"signature": "read_file"}));
}

#[tokio::test]
async fn a_job_that_kills_every_worker_ends_its_run_with_a_message() {
    let (mut rig, repository) = rig_with_a_short_lease().await;
    rig.model.on(crate::RENAME, crate::rename());
    let mut build = rig.builder.hold();
    let Streaming { run, .. } = rig.start("shop", &Api::message(crate::RENAME)).await;
    for _ in 0..5 {
        build.reached().await;
        rig.restart(|storage| storage).await;
        build = rig.builder.hold();
        rig.process.app.start_workers();
    }
    let receipt = rig.stream(&format!("/v1/runs/{run}/stream")).await.finish().await.receipt;
    assert_eq!((receipt.status, receipt.error.unwrap().code.as_str()), (Status::Failed, "job_exhausted"));
    assert_eq!(Rig::commits(&repository).len(), 1);
    assert_eq!(
        rig.send(Method::POST, &format!("/v1/runs/{run}/cancel"), Value::Null).await.1["status"],
        "failed"
    );
}
