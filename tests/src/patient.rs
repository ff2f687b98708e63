//! A client for the tests in which something is down.

use std::path::Path;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{Receipt, Status};

use crate::{Api, Rig, eventually};

/// Sends the message as a patient client would: again, under the same id, until it has a run.
pub async fn chat(rig: &Rig, project: &str, text: &str) -> Receipt {
    let mut message = Api::message(text);
    message["messages"][0]["id"] = json!("once");
    let run = eventually(async || {
        let response = rig
            .request(Method::POST, &format!("/v1/projects/{project}/chat"))
            .json(&message)
            .send()
            .await
            .ok()?;
        Some(response.headers().get("x-run-id")?.to_str().unwrap().to_owned())
    })
    .await;
    eventually(async || {
        let (_, receipt) = rig.send(Method::GET, &format!("/v1/runs/{run}"), Value::Null).await;
        serde_json::from_value::<Receipt>(receipt).ok().filter(|receipt| receipt.status != Status::Running)
    })
    .await
}

/// The receipt tells what the repository shows, and a failure says why and is free.
pub fn assert_true(receipt: &Receipt, repository: &Path, context: &str) {
    let mut made = Rig::commits(repository);
    made.pop();
    assert_eq!(made, Vec::from_iter(receipt.commit.clone()), "{context}: {receipt:#?}");
    if receipt.status != Status::Committed {
        assert!(receipt.error.is_some() && receipt.charged_micros == 0, "{context}: {receipt:#?}");
    }
}
