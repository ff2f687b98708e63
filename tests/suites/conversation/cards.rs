//! Runs that stop for the owner, and what follows.

use serde_json::{Value, json};
use shopwright_protocol::{Event, Mode, Receipt, Status, Stop, Tier};
use shopwright_tests::{Rig, Turn};

use super::{classified, error, last_request, message, send, shop, system_prompt, unpinned};

const PLAN: &str = "1. Add a reviews table.\n2. Show stars on each product.";

fn questions() -> Value {
    json!({"questions": [{"question": "Which colour?", "options": ["Blue", "Green"]}, {"question": "Any slogan?"}]})
}

fn route(card: &Receipt, verb: &str) -> String {
    format!("/v1/runs/{}/{verb}", card.run)
}

async fn accept(rig: &Rig, card: &Receipt, body: Value) -> Receipt {
    rig.post_for_stream(&route(card, "accept"), &body).await.finish().await.receipt
}

/// A run that has staged a file and then asked.
async fn asked(rig: &Rig) -> Receipt {
    rig.model.on("Restyle", [Turn::write("draft.txt", "kept\n").and("ask_clarification", questions())]);
    let answer = rig.start("shop", &message("Restyle", json!({"tier": "complex"}))).await.finish().await;
    let shown = |event: &Event| matches!(event, Event::Card { data, .. } if json!(data)["questions"][0]["options"][1] == "Green");
    assert!(answer.events.iter().any(shown));
    answer.receipt
}

async fn planned(rig: &Rig) -> Receipt {
    rig.model.on("Plan reviews", [Turn::call("propose_plan", json!({"title": "Reviews", "plan": PLAN}))]);
    send(rig, &message("Plan reviews", json!({"mode": "plan"}))).await
}

fn paths(receipt: &Receipt) -> Vec<&str> {
    receipt.files.iter().map(|file| file.path.as_str()).collect()
}

#[tokio::test]
async fn a_question_ships_nothing_frees_the_project_and_keeps_its_draft_for_the_answer() {
    let rig = shop(&[]).await;
    let card = asked(&rig).await;
    assert_eq!(
        (card.status, card.stop, card.turns, &card.commit),
        (Status::NeedsInput, Some(Stop::Card), 1, &None)
    );
    let meanwhile =
        rig.tool("shop", "create_or_update_file", json!({"path": "other.txt", "content": "x\n"})).await;
    assert_eq!(meanwhile.receipt.status, Status::Committed);

    assert_eq!(
        error(&rig, &route(&card, "accept"), json!({"answers": ["Blue"]})).await,
        (400, "bad_answers".into())
    );
    rig.model.on("Which colour?\nBlue\n\nAny slogan?\nYou choose.", [Turn::say("Done.")]);
    let next = accept(&rig, &card, json!({"answers": ["Blue", ""]})).await;
    assert_eq!((next.status, next.tier, paths(&next)), (Status::Committed, Tier::Complex, vec!["draft.txt"]));
}

#[tokio::test]
async fn just_writing_answers_the_question_too() {
    let rig = shop(&[]).await;
    let card = asked(&rig).await;
    rig.model.classify_with(classified("build", "simple"));
    rig.model.on("The first one", [Turn::say("Done.")]);
    let next = send(&rig, &unpinned("The first one")).await;
    assert_eq!((next.tier, paths(&next)), (Tier::Complex, vec!["draft.txt"]));
    assert!(system_prompt(&rig).contains("Which colour? (Blue / Green)"));
    assert_eq!(accept(&rig, &card, json!({"answers": ["Green", ""]})).await, next, "the card is used up");
}

#[tokio::test]
async fn a_draft_never_ships_from_a_reading_mode_or_after_a_dismissal() {
    let rig = shop(&[]).await;
    for mode in ["ask", "plan"] {
        asked(&rig).await;
        assert_eq!(send(&rig, &message("Hi", json!({"mode": mode}))).await.status, Status::Answered);
    }
    let card = asked(&rig).await;
    assert_eq!(rig.post(&route(&card, "dismiss"), Value::Null).await, json!({"state": "dismissed"}));
    assert_eq!(rig.chat("shop", "Hi").await.receipt.status, Status::Answered);
    assert_eq!(
        error(&rig, &route(&card, "accept"), json!({"answers": ["", ""]})).await,
        (409, "card_closed".into())
    );
}

#[tokio::test]
async fn an_accepted_plan_is_sent_whole_as_one_build_message() {
    let rig = shop(&[]).await;
    let card = planned(&rig).await;
    rig.chat("shop", "Hi").await;
    assert!(!last_request(&rig).to_string().contains("reviews table"), "cards are not replayed");

    let sent = format!("Build this plan: Reviews\n\n{PLAN}");
    rig.model.on(&sent, [Turn::write("reviews.txt", "stars\n"), Turn::say("Built.")]);
    let (first, second) = tokio::join!(accept(&rig, &card, json!({})), accept(&rig, &card, json!({})));
    assert_eq!((first.mode, first.status, &first), (Mode::Build, Status::Committed, &second));
    assert_eq!(rig.model.tries(&sent), [1, 1]);

    let thread = rig.get("/v1/projects/shop/threads/main").await;
    assert_eq!(thread["messages"][1]["metadata"]["card"], json!({"state": "accepted", "run": first.run}));
    assert_eq!(error(&rig, &route(&card, "dismiss"), Value::Null).await, (409, "card_closed".into()));
    assert_eq!(error(&rig, &route(&first, "accept"), Value::Null).await, (409, "no_card".into()));
}

#[tokio::test]
async fn a_card_that_nobody_could_answer_goes_back_to_the_model() {
    let rig = shop(&[]).await;
    let empty = Turn::call("ask_clarification", json!({"questions": []}))
        .and("propose_plan", json!({"title": "T", "plan": " "}));
    rig.model.on("Go", [empty, Turn::say("Never mind.")]);
    assert_eq!(rig.chat("shop", "Go").await.receipt.card, None);
    let results = rig.model.heard("tool");
    assert!(
        results[0].contains("1 to 4 questions") && results[1].contains("`plan` must have"),
        "{results:?}"
    );
}

#[tokio::test]
async fn an_answer_that_is_typed_after_a_question_on_the_side_still_has_the_draft() {
    let rig = shop(&[]).await;
    asked(&rig).await;
    rig.model.on("What is the difference?", [Turn::say("Green is calmer.")]);
    rig.model.on("Green", [Turn::say("Green it is.")]);
    send(&rig, &message("What is the difference?", json!({"mode": "ask"}))).await;
    assert_eq!(paths(&send(&rig, &message("Green", json!({}))).await), ["draft.txt"]);
}

#[tokio::test]
async fn a_plan_can_be_discussed_before_it_is_accepted() {
    let rig = shop(&[]).await;
    planned(&rig).await;
    rig.model.on("Leave out the last step", [Turn::say("I will.")]);
    send(&rig, &message("Leave out the last step", json!({"mode": "plan"}))).await;
    assert!(super::system_prompt(&rig).contains(PLAN));
}
