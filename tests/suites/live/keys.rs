use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::DeployStatus;
use shopwright_standins::{Inbox, Received};
use shopwright_tests::Turn;

use crate::{Hosted, SHOP, status};

const SMTP: &str = "smtps://shop:a-long-password@mail.shop.example";

fn key(mode: &str) -> String {
    format!("sk_{mode}_{}", "a1B2".repeat(8))
}

/// As at Stripe, each mode has endpoints of its own.
fn stripe(received: &[Received]) -> (u16, Value) {
    let request = received.last().unwrap();
    let Some(mode) =
        ["test", "live"].into_iter().find(|mode| request.authorization == format!("Bearer {}", key(mode)))
    else {
        return (401, json!({"error": {"message": "Invalid API Key provided"}}));
    };
    match (request.method.as_str(), request.path.strip_prefix("/v1/webhook_endpoints").unwrap()) {
        ("GET", "") => (200, json!({"data": []})),
        ("POST", "") => (200, json!({"id": format!("we_{mode}"), "secret": format!("whsec_{mode}")})),
        ("POST", id) if id == format!("/we_{mode}") => (200, json!({})),
        _ => (404, json!({"error": {"message": "No such webhook endpoint"}})),
    }
}

impl Hosted {
    /// The variables that Netlify builds with.
    async fn variables(&self, arguments: Value) -> BTreeMap<String, String> {
        let receipt = self.tool("shop", "deploy_site", arguments).await.receipt;
        assert!(matches!(status(&receipt), DeployStatus::Live | DeployStatus::Preview), "{}", receipt.text);
        let mut variables = self.netlify.account().deploys.last().unwrap().variables.clone();
        variables.retain(|_, value| !value.is_empty());
        variables
    }

    async fn refusal(&self, part: &str, body: Value) -> Value {
        self.send(Method::PUT, &format!("{SHOP}/{part}"), body).await.1["error"]["code"].clone()
    }
}

#[tokio::test]
async fn a_deploy_registers_stripes_webhook_once_and_no_preview_gets_a_live_key() {
    let api = Inbox::start(stripe).await;
    let hosted = Hosted::with(&[("SHOPWRIGHT_STRIPE_API", api.url())]).await;
    hosted.push("app/api/stripe/route.ts", "export const POST = () => new Response();\n");
    let made = || {
        api.received()
            .into_iter()
            .filter(|it| it.method == "POST" && it.path.ends_with("endpoints"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        hosted.refusal("stripe", json!({"key": key("test").replace("sk_", "pk_")})).await,
        "bad_stripe_key"
    );
    assert_eq!(hosted.refusal("stripe", json!({"key": key("test") + "x"})).await, "stripe_denied");
    assert_eq!(hosted.site().await["stripe"], Value::Null);

    assert_eq!(hosted.put("stripe", json!({"key": key("test") + "\n"})).await["stripe"], "test");
    assert_eq!(hosted.variables(json!({"preview": true})).await["STRIPE_SECRET_KEY"], key("test"));
    assert!(made().is_empty());
    for _ in 0..2 {
        assert_eq!(hosted.variables(json!({})).await["STRIPE_WEBHOOK_SECRET"], "whsec_test");
    }
    let [endpoint] = &made()[..] else { panic!("{:#?}", made()) };
    assert!(
        endpoint.body.contains("%2Fapi%2Fstripe&") && endpoint.body.contains("=charge.refunded"),
        "{}",
        endpoint.body
    );

    assert_eq!(hosted.put("stripe", json!({"key": key("live")})).await["stripe"], "live");
    let live = hosted.variables(json!({"again": true})).await;
    assert_eq!(
        (&live["STRIPE_SECRET_KEY"], live["STRIPE_WEBHOOK_SECRET"].as_str()),
        (&key("live"), "whsec_live")
    );
    assert!(hosted.netlify.account().is_secret("STRIPE_SECRET_KEY"));
    let preview = hosted.variables(json!({"preview": true})).await;
    assert!(
        preview["SHOP_MODE"] == "preview" && !preview.keys().any(|name| name.starts_with("STRIPE")),
        "{preview:?}"
    );
}

#[tokio::test]
async fn a_secret_reaches_the_live_site_and_nothing_else() {
    let hosted = Hosted::start().await;
    hosted.put("secrets/SMTP_URL", json!({"value": SMTP})).await;
    let listed = hosted.put("secrets/MAP_TOKEN", json!({"value": "harmless", "previews": true})).await;
    assert_eq!(
        listed,
        json!([{"name": "MAP_TOKEN", "previews": true}, {"name": "SMTP_URL", "previews": false}])
    );

    assert_eq!(hosted.variables(json!({})).await["SMTP_URL"], SMTP);
    let preview = hosted.variables(json!({"preview": true})).await;
    assert_eq!((preview.get("SMTP_URL"), preview["MAP_TOKEN"].as_str()), (None, "harmless"));

    hosted.model.on("Hello", [Turn::say("Hello.")]);
    hosted.chat("shop", "Hello").await;
    let prompt = json!(hosted.model.requests()).to_string();
    assert!(prompt.contains("SMTP_URL") && !prompt.contains("a-long-password"));
    for file in std::fs::read_dir(hosted.home())
        .unwrap()
        .filter_map(|entry| std::fs::read(entry.unwrap().path()).ok())
    {
        assert!(!String::from_utf8_lossy(&file).contains("a-long-password"));
    }

    assert_eq!(hosted.send(Method::DELETE, &format!("{SHOP}/secrets/SMTP_URL"), Value::Null).await.0, 200);
    assert_eq!(hosted.variables(json!({})).await.get("SMTP_URL"), None);
}

#[tokio::test]
async fn a_secret_that_would_leak_or_be_overwritten_is_refused() {
    let hosted = Hosted::start().await;
    for (name, body, code) in [
        ("smtp url", json!({"value": "x"}), "bad_secret_name"),
        ("SHOP_MODE", json!({"value": "live", "previews": true}), "bad_secret_name"),
        ("NEXT_PUBLIC_KEY", json!({"value": key("live")}), "bad_secret"),
        ("OTHER_KEY", json!({"value": key("live"), "previews": true}), "bad_secret"),
        ("LONG", json!({"value": "x".repeat(5000)}), "bad_secret"),
    ] {
        assert_eq!(hosted.refusal(&format!("secrets/{name}"), body).await, code, "{name}");
    }
    assert_eq!(hosted.get(&format!("{SHOP}/secrets")).await, json!([]));
}
