use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::Status;
use shopwright_standins::Inbox;
use shopwright_tests::{Api, Fault, Rig, SMALL_PROJECT, Turn, eventually};

use crate::{SHOP, column};

const ZONE: &str = "Europe/Paris";
const MESSAGE: &str = "Report the low stock";
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Accepts an automation for 02:30 each night, a time that one change of the clocks skips and the other repeats.
async fn nightly(turn: Turn) -> (Rig, String) {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_MODEL_ATTEMPTS", "1")]).await;
    rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on(MESSAGE, [turn]);
    let proposal = json!({"name": "Stock", "schedule": "30 2 * * *", "time_zone": ZONE, "message": MESSAGE});
    let card = rig.tool("shop", "propose_automation", proposal).await.receipt;
    assert_eq!(card.status, Status::NeedsInput);
    assert_eq!(rig.get(&format!("{SHOP}/automations")).await, json!([]));
    for _ in 0..2 {
        let accepted =
            rig.post_for_stream(&format!("/v1/runs/{}/accept", card.run), &json!({})).await.finish().await;
        assert!(accepted.receipt.text.contains("is on"), "{}", accepted.receipt.text);
    }
    let all = rig.get(&format!("{SHOP}/automations")).await;
    let [id] = column(&all, "id")[..] else { panic!("{all}") };
    let path = format!("{SHOP}/automations/{id}");
    (rig, path)
}

/// Newest first, once every run has ended.
async fn history(rig: &Rig, automation: &str) -> Value {
    let has_ended = |history: &Value| !column(history, "status").contains(&"running");
    eventually(async || Some(rig.get(&format!("{automation}/history")).await).filter(has_ended)).await
}

#[tokio::test]
async fn each_due_time_fires_once_across_clock_changes_racing_workers_and_an_outage() {
    let (rig, automation) = nightly(Turn::say("All is in stock.")).await;
    let rival = rig.another_process(rig.storage.clone()).await;
    let zone = TimeZone::get(ZONE).unwrap();
    let mut runs = 0;
    for change in zone.following(Timestamp::now() + DAY * 7).take(2) {
        // No worker has ticked for months. Then two tick together, every half hour for three days.
        let back = change.timestamp() - SignedDuration::from_hours(36);
        for step in 0..=144 {
            let now = back + SignedDuration::from_mins(30 * step);
            tokio::try_join!(rig.process.app.tick_at(now), rival.app.tick_at(now)).unwrap();
        }
        let history = history(&rig, &automation).await;
        runs += 4;
        assert_eq!(column(&history, "status"), vec!["answered"; runs]);
        let day_of = |due: &str| due.parse::<Timestamp>().unwrap().to_zoned_datetime(zone.clone()).date();
        let days: Vec<_> = column(&history, "due").into_iter().take(3).map(day_of).collect();
        let day = change.timestamp().to_zoned_datetime(zone.clone()).date();
        assert_eq!(days, [day.tomorrow().unwrap(), day, day.yesterday().unwrap()]);
        assert!(history[3]["missed"].as_u64().unwrap() > 1, "one run makes up for the outage");
    }
    assert_eq!(rig.model.requests().len(), runs);
}

#[tokio::test]
async fn three_failures_pause_it_and_tell_the_owner() {
    let (rig, automation) = nightly(Turn::say("Never said.").after(vec![Fault::Status(500); 3])).await;
    let webhook = Inbox::start(|_| (200, Value::Null)).await;
    rig.send(Method::PUT, &format!("{SHOP}/webhook"), json!({"url": webhook.url()})).await;
    let state = async || rig.get(&format!("{SHOP}/automations")).await[0].clone();
    let mut now = Timestamp::now();
    for _ in 0..3 {
        now = state().await["next_due"].as_str().unwrap().parse().unwrap();
        rig.process.app.tick_at(now).await.unwrap();
        history(&rig, &automation).await;
    }
    for later in [SignedDuration::from_mins(1), SignedDuration::from_mins(2), DAY * 3] {
        rig.process.app.tick_at(now + later).await.unwrap();
        assert_eq!(state().await["next_due"], Value::Null);
    }
    assert_eq!(column(&history(&rig, &automation).await, "status"), ["failed"; 3]);
    assert_eq!(column(&rig.get(&format!("{SHOP}/alerts")).await, "kind"), ["automation_paused"]);
    let [sent] = &webhook.received()[..] else { panic!("{:#?}", webhook.received()) };
    assert!(sent.body.contains("failed 3 times in a row"));

    let resumed = rig.post(&format!("{automation}/resume"), Value::Null).await;
    assert!(resumed["next_due"].is_string() && resumed["paused_because"].is_null());
}

#[tokio::test]
async fn one_that_is_paused_or_deleted_does_not_fire() {
    let (rig, automation) = nightly(Turn::say("All is in stock.")).await;
    rig.post(&format!("{automation}/pause"), Value::Null).await;
    rig.process.app.tick_at(Timestamp::now() + DAY * 2).await.unwrap();
    assert_eq!(history(&rig, &automation).await, json!([]));

    rig.post(&format!("{automation}/resume"), Value::Null).await;
    assert_eq!(rig.send(Method::DELETE, &automation, Value::Null).await, (200, json!([])));
    rig.process.app.tick_at(Timestamp::now() + DAY * 2).await.unwrap();
    rig.process.app.idle().await;
    assert!(rig.model.requests().is_empty());
}

#[tokio::test]
async fn a_firing_is_no_answer_to_the_last_ones_question() {
    let ask = Turn::call("ask_clarification", json!({"questions": [{"question": "Which shelf?"}]}));
    let (rig, automation) = nightly(ask).await;
    for day in [1, 2] {
        rig.process.app.tick_at(Timestamp::now() + DAY * day + SignedDuration::from_hours(1)).await.unwrap();
        history(&rig, &automation).await;
    }
    let history = history(&rig, &automation).await;
    assert_eq!(column(&history, "status"), ["needs_input"; 2]);
    let [second, first] = column(&history, "run")[..] else { panic!("{history}") };
    let answer = rig.post_for_stream(&format!("/v1/runs/{first}/accept"), &json!({"answers": ["Top"]})).await;
    assert_ne!(answer.run, second);
}

#[tokio::test]
async fn a_suspended_users_automation_spends_nothing() {
    let (rig, automation) = nightly(Turn::say("All is in stock.")).await;
    rig.send(Method::DELETE, &automation, Value::Null).await;
    let invitation = rig.post("/v1/admin/invitations", json!({})).await;
    let ada = rig.post("/v1/signup", json!({"name": "ada", "invitation": invitation["invitation"]})).await;
    let ada = Api::new(&rig.url, ada["key"].as_str().unwrap());
    rig.send(Method::PUT, &format!("{SHOP}/collaborators/ada"), Value::Null).await;
    let proposal = json!({"name": "Hers", "schedule": "30 2 * * *", "time_zone": ZONE, "message": MESSAGE});
    let card = ada.tool("shop", "propose_automation", proposal).await.receipt.run;
    ada.post_for_stream(&format!("/v1/runs/{card}/accept"), &json!({})).await.finish().await;
    rig.send(Method::PUT, "/v1/admin/users/ada", json!({"suspended": true})).await;

    rig.process.app.tick_at(Timestamp::now() + DAY * 2).await.unwrap();
    rig.process.app.idle().await;
    assert!(rig.model.requests().is_empty());
    rig.send(Method::PUT, "/v1/admin/users/ada", json!({"suspended": false})).await;
    rig.process.app.tick_at(Timestamp::now() + DAY * 4).await.unwrap();
    eventually(async || rig.model.requests().pop()).await;
}
