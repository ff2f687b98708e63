//! Going live, staying healthy and going back.

mod automations;
mod command_line;
mod deploys;
mod keys;
mod outages;
mod real_shop;
mod staying_up;
mod versions;

use std::{ops::Deref, path::PathBuf};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_protocol::{DeployStatus, Receipt};
use shopwright_standins::{Owner, netlify::Netlify};
use shopwright_tests::{Rig, SMALL_PROJECT};

const SHOP: &str = "/v1/projects/shop";

/// No waits, and no verdict that depends on how busy the machine is.
const UNHURRIED: [(&str, &str); 4] = [
    ("SHOPWRIGHT_DEPLOY_POLL_SECONDS", "0"),
    ("SHOPWRIGHT_DEPLOY_RETRY_SECONDS", "0"),
    ("SHOPWRIGHT_HEALTH_SECONDS", "600"),
    ("SHOPWRIGHT_SLOW_PAGE_SECONDS", "600"),
];

/// A small project named `shop`, with the Netlify stand-in connected.
struct Hosted {
    rig: Rig,
    netlify: Netlify,
    repository: PathBuf,
}

impl Hosted {
    async fn start() -> Self {
        Self::with(&[]).await
    }

    async fn with(settings: &[(&'static str, &str)]) -> Self {
        let netlify = Netlify::start().await;
        let api = netlify.api_url();
        let rig =
            Rig::with_settings(&[&UNHURRIED[..], &[("SHOPWRIGHT_NETLIFY_API", &api)], settings].concat())
                .await;
        let repository = rig.project("shop", &SMALL_PROJECT).await;
        let hosted = Self { rig, netlify, repository };
        hosted.put("netlify", json!({"token": Netlify::TOKEN})).await;
        hosted
    }

    /// With a first deploy that is healthy.
    async fn live() -> Self {
        let hosted = Self::start().await;
        assert_eq!(status(&hosted.deploy().await), DeployStatus::Live);
        hosted
    }

    async fn put(&self, part: &str, body: Value) -> Value {
        let (status, answer) = self.send(Method::PUT, &format!("{SHOP}/{part}"), body).await;
        assert_eq!(status, 200, "{answer}");
        answer
    }

    async fn deploy(&self) -> Receipt {
        self.tool("shop", "deploy_site", json!({})).await.receipt
    }

    async fn site(&self) -> Value {
        self.get(&format!("{SHOP}/site")).await
    }

    fn push(&self, path: &str, text: &str) -> String {
        Owner::clone_of(&self.repository).push(&[(path, text)])
    }

    fn builds(&self) -> usize {
        self.netlify.account().deploys.len()
    }
}

impl Deref for Hosted {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

#[track_caller]
fn status(receipt: &Receipt) -> DeployStatus {
    receipt.deploy.as_ref().unwrap_or_else(|| panic!("nothing was deployed: {}", receipt.text)).status
}

/// One field of each row.
fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}
