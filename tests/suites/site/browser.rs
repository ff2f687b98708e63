//! A generated site, served on its own throwaway database and looked at in Chromium.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use shopwright_gate::{LocalBuilder, RunningSite, Sandbox, Site, Toolchain, backend::Throwaway};
use shopwright_protocol::Tree;
use shopwright_tests::cache;
use tokio::process::Command;

/// What `inspect.ts` reports of one page.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seen {
    pub path: String,
    pub faults: Vec<String>,
    pub sections: Vec<String>,
    pub text: String,
    pub head: BTreeMap<String, String>,
    pub structured_data: Vec<Value>,
    #[serde(default)]
    pub scores: BTreeMap<String, u8>,
}

pub(crate) struct Served {
    site: RunningSite,
    _database: Throwaway,
}

impl Served {
    pub(crate) async fn start(tree: &Tree) -> Self {
        let toolchain = Toolchain::new(cache());
        let sandbox = Sandbox::detect(&toolchain).await.unwrap();
        let database = Throwaway::start(&toolchain, &sandbox, tree).await.unwrap();
        // One name for all, so that each build starts from the cache of the last.
        let site = Site {
            name: "generated-sites".into(),
            tree: tree.clone(),
            variables: database.api().variables(),
            backend: Some(database.address()),
            port: 0,
        };
        let site = LocalBuilder::new(cache()).serve(site).await.unwrap_or_else(|error| panic!("{error}"));
        Self { site, _database: database }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.site.address())
    }

    /// `arguments` are paths, and the flags of `inspect.ts`.
    pub(crate) async fn inspect(&self, arguments: &[String]) -> Vec<Seen> {
        let node = Toolchain::new(cache()).node().await.unwrap();
        let output = Command::new(node.path("node"))
            .arg(cache().join("rig/typescript/tests/browser/site/inspect.ts"))
            .arg(self.url(""))
            .args(arguments)
            .output()
            .await
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}
