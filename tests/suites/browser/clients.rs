//! The API under clients that nobody here wrote.

use std::fs;

use serde_json::json;
use shopwright_tests::{Cli, Rig, SMALL_PROJECT, Turn, cache};
use tokio::process::Command;

use crate::{node_tests, run};

/// These take the address of another server, or a key for one, and a made-up one must not be visited.
const REACH_OUTSIDE: &str = "^/v1/projects$|/(repository|database|netlify|stripe|webhook)$";

#[tokio::test]
async fn the_ai_sdk_and_the_mcp_sdk_each_complete_a_build() {
    let rig = Rig::start().await;
    rig.project("shop", &SMALL_PROJECT).await;
    rig.model.on("Add a notes file", [Turn::write("NOTES.md", "Hello\n"), Turn::say("It is there.")]);
    node_tests("clients.ts", &Cli::of(&rig)).await;
    rig.process.app.halt().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn schemathesis_finds_no_server_error_and_no_mismatch() {
    let rig = Rig::with_settings(&[("SHOPWRIGHT_STRIPE_API", "http://127.0.0.1:9")]).await;
    rig.project("shop", &SMALL_PROJECT).await;
    let known = rig.tool("shop", "list_files", json!({})).await.receipt.run;
    let folder = tempfile::tempdir().unwrap();
    let settings = format!("[parameters]\nproject = 'shop'\nrun = '{known}'\ntool = 'edit_file'\n");
    fs::write(folder.path().join("schemathesis.toml"), settings).unwrap();

    let checks =
        "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";
    let mut schemathesis = Command::new(cache().join("rig/python/schemathesis/bin/schemathesis"));
    schemathesis
        .args(["run", &format!("{}/openapi.json", rig.url), "--checks", checks, "--phases", "fuzzing"])
        .args([
            "--header",
            &format!("Authorization: Bearer {}", rig.key),
            "--exclude-path-regex",
            REACH_OUTSIDE,
        ])
        .args([
            "--seed",
            "1",
            "--max-examples",
            "12",
            "--request-timeout",
            "300",
            "--suppress-health-check",
            "all",
        ])
        .current_dir(&folder);
    run(&mut schemathesis).await;
    rig.process.app.halt().await;
}
