//! Which tools and which model a message gets.

use serde_json::json;
use shopwright_protocol::{Mode, Status, Tier};
use shopwright_tests::{Fault, Latch, Rig, Turn};

use super::{CHAT, classified, error, last_request, message, send, shop, system_prompt, unpinned};

fn offered_tools(rig: &Rig) -> Vec<String> {
    let tools = last_request(rig)["tools"].as_array().unwrap().clone();
    tools.iter().map(|tool| tool["function"]["name"].as_str().unwrap().into()).collect()
}

async fn route(rig: &Rig, request: serde_json::Value) -> (Mode, Tier) {
    let receipt = send(rig, &request).await;
    (receipt.mode, receipt.tier)
}

#[tokio::test]
async fn the_server_keeps_ask_and_plan_to_their_tools() {
    let rig = shop(&[]).await;
    let overreach = Turn::write("new.txt", "x").and("save_preference", json!({"rule": "Be loud."}));
    rig.model.on("Try", [overreach, Turn::say("I cannot.")]);
    let mut offered = Vec::new();
    for mode in ["ask", "plan"] {
        let receipt = send(&rig, &message("Try", json!({"mode": mode}))).await;
        assert_eq!((receipt.status, receipt.commit), (Status::Answered, None));
        assert!(rig.model.heard("tool").iter().all(|result| result.contains("There is no tool")));
        assert!(system_prompt(&rig).contains(&format!("complete: {}.", offered_tools(&rig).join(", "))));
        offered.push(offered_tools(&rig));
    }
    assert_eq!(rig.get("/v1/projects/shop/preferences").await, json!([]));
    let only_in_plan: Vec<_> = offered[1].iter().filter(|tool| !offered[0].contains(tool)).collect();
    assert_eq!(only_in_plan, ["ask_clarification", "propose_plan"]);
}

#[tokio::test]
async fn the_cheapest_model_chooses_whatever_is_not_pinned() {
    let rig = shop(&[]).await;
    rig.model.classify_with(classified("plan", "complex"));
    assert_eq!(route(&rig, message("Hi", json!({}))).await, (Mode::Build, Tier::Medium));
    assert_eq!(rig.model.requests().len(), 1, "with both pinned, no classifier runs");

    let receipt = send(&rig, &unpinned("Hi")).await;
    assert_eq!((receipt.mode, receipt.tier, receipt.charged_micros), (Mode::Plan, Tier::Complex, 3000));
    let [_, classifier, turn] = &rig.model.requests()[..] else { panic!() };
    assert_eq!([&classifier["model"], &turn["model"]], ["small", "large"]);
    assert!(classifier["messages"][1]["content"].as_str().unwrap().starts_with("Files in the project: 3\n"));

    assert_eq!(
        route(&rig, message("Hi", json!({"mode": "ask", "tier": null}))).await,
        (Mode::Ask, Tier::Complex)
    );
    assert_eq!(
        route(&rig, message("Hi", json!({"mode": null, "tier": "simple"}))).await,
        (Mode::Plan, Tier::Simple)
    );
}

#[tokio::test]
async fn keywords_decide_when_the_classifier_fails_rambles_or_is_slow() {
    let rig = shop(&[("SHOPWRIGHT_CLASSIFIER_SECONDS", "0.3")]).await;
    let never = Latch::default();
    let wrong = || classified("build", "complex");
    rig.model.on("Which font do I use?", [Turn::say("Inter.")]);
    for classifier in [
        wrong().after([Fault::Status(529)]),
        Turn::say("Sure!"),
        classified("agent", "medium"),
        wrong().held_by(&never),
    ] {
        rig.model.classify_with(classifier);
        assert_eq!(route(&rig, unpinned("Which font do I use?")).await, (Mode::Ask, Tier::Simple));
    }
}

#[tokio::test]
async fn the_run_after_a_stumble_goes_one_tier_up() {
    let rig = shop(&[]).await;
    rig.model.classify_with(classified("build", "simple"));
    rig.model.on("Rejected", [Turn::write("a.ts", "export const a = \"TYPE_ERROR\";\n"), Turn::say("Done.")]);
    rig.model.on("Failed", [Turn::say("").after([Fault::Status(400); 9])]);
    rig.model.on("Bad tool", [Turn::read("missing.ts"), Turn::say("Done.")]);
    for stumble in ["Rejected", "Failed", "Bad tool"] {
        assert_eq!(route(&rig, unpinned(stumble)).await.1, Tier::Simple, "{stumble}");
        assert_eq!(route(&rig, unpinned("Hi")).await.1, Tier::Medium, "after {stumble}");
    }
    rig.chat("shop", "Failed").await;
    assert_eq!(
        route(&rig, unpinned("Failed")).await.1,
        Tier::Complex,
        "a retry goes above the tier that failed"
    );
    assert_eq!(route(&rig, message("Hi", json!({"mode": null, "tier": "simple"}))).await.1, Tier::Simple);
}

#[tokio::test]
async fn a_thread_is_code_or_automations_from_its_first_message() {
    let rig = shop(&[]).await;
    rig.model.classify_with(classified("build", "medium"));
    rig.chat("shop", "Hi").await;
    let (code_prompt, code_tools) = (system_prompt(&rig), offered_tools(&rig));
    send(&rig, &message("Hi", json!({"id": "ops", "mode": "agent"}))).await;
    assert!(system_prompt(&rig) != code_prompt && offered_tools(&rig) == code_tools);

    for (thread, mode) in [("main", "agent"), ("ops", "build")] {
        assert_eq!(
            error(&rig, CHAT, message("Hi", json!({"id": thread, "mode": mode}))).await,
            (400, "wrong_mode".into())
        );
    }
    assert_eq!(route(&rig, message("Hi", json!({"id": "ops", "mode": null}))).await.0, Mode::Agent);
    assert_eq!(route(&rig, message("Hi", json!({"id": "ops", "mode": "ask"}))).await.0, Mode::Ask);
}
