use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use shopwright_standins::Inbox;

use crate::{Hosted, SHOP, column};

#[tokio::test]
async fn an_outage_and_its_end_each_reach_the_owner_once_with_no_model() {
    let hosted = Hosted::live().await;
    let webhook = Inbox::start(|received| (if received.len() == 1 { 503 } else { 200 }, Value::Null)).await;
    let connected = hosted.put("webhook", json!({"url": format!("{}/hooks/private", webhook.url())})).await;
    assert_eq!(connected["webhook"], "127.0.0.1");
    let mut now = Timestamp::now();
    let mut after = async |minutes: &[i64]| {
        for minutes in minutes {
            now += SignedDuration::from_mins(*minutes);
            hosted.process.app.tick_at(now).await.unwrap();
        }
        hosted.get(&format!("{SHOP}/alerts")).await
    };
    let publish = |deploy: Option<&str>| hosted.netlify.account().published = deploy.map(String::from);

    publish(None);
    assert_eq!(after(&[60]).await, json!([]), "one failed look is no outage");
    publish(Some("deploy-1"));
    assert_eq!(after(&[2]).await, json!([]));

    publish(None);
    assert_eq!(column(&after(&[60, 2, 1, 60, 60]).await, "kind"), ["outage"]);
    assert!(hosted.site().await["outage"]["message"].as_str().unwrap().contains("answers HTTP 404"));

    publish(Some("deploy-1"));
    assert_eq!(column(&after(&[60, 1, 60]).await, "kind"), ["recovered", "outage"]);
    assert_eq!(hosted.site().await["outage"], Value::Null);

    let sent: Value =
        webhook.received().iter().map(|it| serde_json::from_str::<Value>(&it.body).unwrap()).collect();
    assert_eq!(column(&sent, "kind"), ["outage", "outage", "recovered"], "the first try was turned away");
    assert_eq!((&sent[0]["id"], &sent[0]["project"]), (&sent[1]["id"], &json!("shop")));
    assert!(hosted.model.requests().is_empty());
}
