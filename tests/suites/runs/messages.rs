use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{CheckName, Event, Status, Stop};
use shopwright_standins::{Owner, git};
use shopwright_tests::{Api, Latch, Rig, SMALL_PROJECT, Turn};

use crate::{RENAME, RENAME_ANSWER, rename};

#[tokio::test]
async fn one_message_becomes_one_commit() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on(RENAME, rename());

    let answer = rig.chat("shop", RENAME).await;
    let receipt = &answer.receipt;
    assert_eq!((receipt.status, receipt.stop, receipt.turns), (Status::Committed, Some(Stop::Natural), 3));
    assert_eq!((answer.shown().as_str(), receipt.text.as_str()), (RENAME_ANSWER, RENAME_ANSWER));
    assert_eq!(json!(receipt.files), json!([{"path": "app/page.tsx", "change": "modified"}]));
    assert!(receipt.checks.iter().map(|check| check.name).eq(CheckName::ALL));
    assert!(receipt.cost_micros > 0 && receipt.charged_micros == receipt.cost_micros);

    let commits = Rig::commits(&repository);
    assert_eq!((commits.len(), commits.first()), (2, receipt.commit.as_ref()));
    assert!(Rig::file(&repository, "app/page.tsx").contains("Cups"));
    let message = git(&repository, &["log", "-1", "--format=%B"]);
    assert!(message.starts_with(RENAME) && message.contains("[skip netlify]"), "{message}");

    assert_eq!(rig.get(&format!("/v1/runs/{}", receipt.run)).await, json!(receipt));
    assert_eq!(
        rig.stream(&format!("/v1/runs/{}/stream", receipt.run)).await.finish().await.shown(),
        RENAME_ANSWER
    );
}

#[tokio::test]
async fn within_a_run_the_models_input_only_grows() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on(RENAME, rename());
    rig.chat("shop", RENAME).await;
    for pair in rig.model.requests().windows(2) {
        let [earlier, later] = [&pair[0], &pair[1]].map(|request| request["messages"].as_array().unwrap());
        assert!(later.starts_with(earlier) && pair[0]["tools"] == pair[1]["tools"]);
    }
}

#[tokio::test]
async fn a_red_gate_is_repaired_from_its_exact_errors() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let turns = [
        Turn::write("lib/sale.ts", "export const sale = TYPE_ERROR;\n"),
        Turn::say("Added."),
        Turn::edit("lib/sale.ts", "TYPE_ERROR", "10"),
        Turn::say("Mended."),
    ];
    rig.model.on("Add a sale", turns);

    let receipt = rig.chat("shop", "Add a sale").await.receipt;
    assert_eq!((receipt.status, receipt.repairs), (Status::Committed, 1));
    assert!(rig.model.heard("user")[1].contains("[types] lib/sale.ts: export const sale = TYPE_ERROR;"));
    assert_eq!(
        (Rig::commits(&repository).len(), Rig::file(&repository, "lib/sale.ts").as_str()),
        (2, "export const sale = 10;")
    );
}

#[tokio::test]
async fn after_a_rejected_run_the_next_starts_from_the_head() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on("Add a sale", [Turn::write("lib/sale.ts", "TYPE_ERROR;\n"), Turn::say("Added.")]);
    let receipt = rig.chat("shop", "Add a sale").await.receipt;
    assert_eq!((receipt.status, receipt.commit, receipt.charged_micros), (Status::Rejected, None, 0));
    assert!(receipt.text.contains("lib/sale.ts: TYPE_ERROR") && Rig::commits(&repository).len() == 1);
    assert_eq!(rig.builder.verified().len(), 1, "the same draft is verified once");

    rig.model.on(RENAME, rename());
    assert_eq!(rig.chat("shop", RENAME).await.receipt.files.len(), 1);
    assert!(
        rig.model.heard("assistant")[0].contains("did not pass its checks"),
        "the history tells the truth"
    );
}

#[tokio::test]
async fn the_receipt_says_that_a_failed_edit_changed_nothing() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let turns = [
        Turn::read("app/page.tsx"),
        Turn::edit("app/page.tsx", "Buy", "Order"),
        Turn::say("Button renamed."),
    ];
    rig.model.on("Rename the button", turns);
    let answer = rig.chat("shop", "Rename the button").await;
    assert_eq!((answer.receipt.status, answer.receipt.files.len()), (Status::Answered, 0));
    assert_eq!(answer.shown(), "Button renamed.\n\nNothing was changed.");
}

#[tokio::test]
async fn a_thread_remembers_what_was_read_until_the_owner_changes_it() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on(RENAME, rename());
    rig.chat("shop", RENAME).await;
    rig.model
        .on("Raise the price", [Turn::edit("app/page.tsx", "price = 1", "price = 2"), Turn::say("Raised.")]);
    assert_eq!(rig.chat("shop", "Raise the price").await.receipt.status, Status::Committed);

    Owner::clone_of(&repository).push(&[("app/page.tsx", "export const price = 15;\n")]);
    assert_eq!(rig.chat("shop", "Raise the price").await.receipt.status, Status::Answered);
    assert!(rig.model.heard("tool")[0].contains("has changed since you read it"));
}

#[tokio::test]
async fn a_message_sent_twice_is_one_run_and_a_reload_joins_it() {
    let rig = Rig::start().await;
    let (repository, latch) = (rig.project("shop", &SMALL_PROJECT).await, Latch::default());
    let [read, edit, summary] = rename();
    rig.model.on(RENAME, [read, edit.held_by(&latch), summary]);
    let mut message = Api::message(RENAME);
    message["messages"][0]["id"] = json!("m1");

    let first = rig.start("shop", &message).await;
    latch.reached().await;
    let run = first.run.clone();
    drop(first);
    let joined = [rig.start("shop", &message).await, rig.stream("/v1/projects/shop/chat/main/stream").await];
    latch.release();
    for stream in joined {
        assert_eq!(stream.run, run);
        assert_eq!(stream.finish().await.shown(), RENAME_ANSWER);
    }
    assert_eq!((rig.model.tries(RENAME), Rig::commits(&repository).len()), (vec![1, 1, 1], 2));

    let idle = rig.request(Method::GET, "/v1/projects/shop/chat/main/stream").send().await.unwrap();
    assert_eq!(idle.text().await.unwrap(), "data: [DONE]\n\n");
}

#[tokio::test]
async fn a_second_writer_waits_says_so_and_builds_on_the_first() {
    let rig = Rig::start().await;
    let (repository, build) = (rig.project("shop", &SMALL_PROJECT).await, rig.builder.hold());
    rig.model.on(RENAME, rename());
    rig.model
        .on("Look", [Turn::read("app/page.tsx"), Turn::write("notes.md", "Seen.\n"), Turn::say("Seen.")]);

    let first = rig.start("shop", &Api::message(RENAME)).await;
    build.reached().await;
    let mut second = rig.start("shop", &Api::message("Look")).await;
    second.until(|event| matches!(event, Event::Notice { data } if data.text.starts_with("Waiting"))).await;
    let read = rig.tool("shop", "read_file", json!({"path": "app/page.tsx"})).await;
    assert!(read.receipt.text.contains("Mugs"), "a read need not wait, and sees nothing unshipped");

    build.release();
    let commits = [second.finish().await, first.finish().await].map(|answer| answer.receipt.commit.unwrap());
    assert_eq!(Rig::commits(&repository)[..2], commits);
    assert!(rig.model.heard("tool")[0].contains("Cups"));
}

#[tokio::test]
async fn the_gate_runs_while_the_model_sums_up() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let (summing_up, build) = (Latch::default(), rig.builder.hold());
    let [read, edit, summary] = rename();
    rig.model.on(RENAME, [read, edit, summary.held_by(&summing_up)]);

    let stream = rig.start("shop", &Api::message(RENAME)).await;
    build.reached().await;
    summing_up.release();
    build.release();
    assert_eq!((stream.finish().await.receipt.status, rig.builder.verified().len()), (Status::Committed, 1));
}

#[tokio::test]
async fn an_early_check_of_a_draft_that_then_changes_is_dropped() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let (thinking, build) = (Latch::default(), rig.builder.hold());
    let second_thoughts = Turn::write("b.ts", "TYPE_ERROR;\n").saying("One more thing.").held_by(&thinking);
    rig.model.on("Add two", [Turn::write("a.ts", "export {};\n"), second_thoughts, Turn::default()]);

    let stream = rig.start("shop", &Api::message("Add two")).await;
    build.reached().await;
    let second_build = rig.builder.hold();
    thinking.release();
    build.abandoned().await;
    second_build.release();
    assert_eq!(stream.finish().await.receipt.status, Status::Rejected);
}

#[tokio::test]
async fn hidden_files_reach_neither_model_nor_build_and_survive_the_commit() {
    let rig = Rig::start().await;
    let secret = "DATABASE_PASSWORD=correct-horse\r\n";
    let repository =
        rig.project("shop", &[SMALL_PROJECT.as_slice(), &[(".env.local", secret)]].concat()).await;
    let prying = Turn::read(".env.local").and("search_code", json!({"pattern": "correct"}));
    rig.model.on("Pry", [prying, Turn::write("a.ts", "export {};\n"), Turn::say("Done.")]);

    assert_eq!(rig.chat("shop", "Pry").await.receipt.status, Status::Committed);
    assert!(!Value::from(rig.model.requests()).to_string().contains("horse"));
    assert_eq!(rig.builder.verified()[0].text(".env.local"), Some("DATABASE_PASSWORD=placeholder\n"));
    assert_eq!(git(&repository, &["diff", "--name-only", "HEAD~", "HEAD"]), "a.ts");
}

#[tokio::test]
async fn a_tool_called_directly_has_the_same_guards_gate_and_commit() {
    let rig = Rig::start().await;
    let repository = rig.project("shop", &SMALL_PROJECT).await;
    let read = rig.tool("shop", "read_file", json!({"path": "app/page.tsx"})).await.receipt;
    let sha = &read.result.unwrap()["sha"];
    assert_eq!(*sha, git(&repository, &["rev-parse", "HEAD:app/page.tsx"]));

    for (new, sha, status) in [
        ("14", &Value::Null, Status::Failed),
        ("(", sha, Status::Rejected),
        ("TYPE_ERROR", sha, Status::Rejected),
        ("14", sha, Status::Committed),
        ("16", sha, Status::Failed),
    ] {
        let edit = json!({"path": "app/page.tsx", "old": "12", "new": new, "sha": sha});
        assert_eq!(rig.tool("shop", "edit_file", edit).await.receipt.status, status, "{new}");
    }
    assert_eq!((Rig::commits(&repository).len(), rig.model.requests().len()), (2, 0));
}

#[tokio::test]
async fn auto_fix_code_reports_the_gates_errors_and_its_verdict_is_reused() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    let check = |turn: Turn| turn.and("auto_fix_code", json!(""));
    let turns = [
        check(Turn::write("a.ts", "TYPE_ERROR;\n")),
        check(Turn::write("a.ts", "export {};\n")),
        Turn::say("Done."),
    ];
    rig.model.on("Add a file", turns);
    let receipt = rig.chat("shop", "Add a file").await.receipt;
    assert_eq!((receipt.status, receipt.repairs, rig.builder.verified().len()), (Status::Committed, 0, 2));
    let results = rig.model.heard("tool");
    assert!(results[1].contains("a.ts: TYPE_ERROR") && results[3] == "No check fails.", "{results:?}");
}
