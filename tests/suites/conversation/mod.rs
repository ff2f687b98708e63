//! Admission, modes, cards, memory and money, through the HTTP API, on whichever `crate::ports` there are.

mod admission;
mod books;
mod cards;
mod images;
mod memory;
mod modes;
mod money;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};
use shopwright_tests::{Api, Rig, RigOptions, SMALL_PROJECT, Turn};

const CHAT: &str = "/v1/projects/shop/chat";

async fn rig(settings: &[(&'static str, &str)]) -> Rig {
    Rig::with(RigOptions { ports: Some(crate::ports().await), ..RigOptions::with_settings(settings) }).await
}

async fn shop(settings: &[(&'static str, &str)]) -> Rig {
    with_shop(rig(settings).await).await
}

/// Gives the rig the project `shop`, and a model that answers "Hi".
async fn with_shop(rig: Rig) -> Rig {
    rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on("Hi", [Turn::say("Hello.").using(1000, 100)]);
    rig
}

/// A chat request, with these fields in place of the usual thread, mode and tier.
fn message(text: &str, fields: Value) -> Value {
    let mut request = Api::message(text);
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

fn unpinned(text: &str) -> Value {
    message(text, json!({"mode": null, "tier": null}))
}

async fn send(api: &Api, request: &Value) -> Receipt {
    api.start("shop", request).await.finish().await.receipt
}

/// The status and the code of a request that must fail.
async fn error(api: &Api, path: &str, body: Value) -> (u16, String) {
    let (status, body) = api.send(Method::POST, path, body).await;
    (status, body["error"]["code"].as_str().unwrap().into())
}

/// The code of the error of a run that must have been refused, at no cost.
#[track_caller]
fn refusal(receipt: &Receipt) -> &str {
    assert_eq!((receipt.status, receipt.charged_micros), (Status::Refused, 0), "{receipt:?}");
    assert!(receipt.text.contains("This message was free."));
    &receipt.error.as_ref().unwrap().code
}

fn classified(mode: &str, tier: &str) -> Turn {
    Turn::say(&json!({"mode": mode, "tier": tier, "prohibited": "none"}).to_string())
}

fn last_request(rig: &Rig) -> Value {
    rig.model.requests().pop().unwrap()
}

fn system_prompt(rig: &Rig) -> String {
    rig.model.heard("system").concat()
}
