//! The real binary, the real sandbox and a real `next build`.

use std::{path::PathBuf, process::Command};

use serde_json::json;
use shopwright_gate::Toolchain;
use shopwright_protocol::Status;
use shopwright_standins::{Authority, GitServer, Owner, git};
use shopwright_tests::{Api, Cli, Latch, Rig, ScriptedModel, Turn, cache};
use tempfile::TempDir;

const ABOUT: &str =
    "export default function About() {\n  const since: number = 1998;\n  return <h1>Since {since}</h1>;\n}\n";

fn scaffold_and_write_a_page() -> Turn {
    let page = json!({"path": "app/about/page.tsx", "content": ABOUT});
    Turn::call("scaffold_next_project", json!({})).and("create_or_update_file", page)
}

#[tokio::test]
async fn over_https_an_empty_repository_gets_a_commit_that_builds_and_never_a_red_one() {
    let folder = TempDir::new().unwrap();
    git(folder.path(), &["init", "--bare", "--initial-branch=trunk", "shop.git"]);
    let (repository, authority) = (folder.path().join("shop.git"), Authority::create(folder.path()));
    let (remote, model) =
        (GitServer::start(folder.path(), Some(&authority)).await, ScriptedModel::start().await);
    // The registry must stay trusted too, for a cache that has no dependencies yet.
    let trusted = folder.path().join("trusted.pem");
    let bundles = [
        authority.certificate(),
        std::env::var_os("SSL_CERT_FILE").map_or(SYSTEM_BUNDLE.into(), PathBuf::from),
    ];
    std::fs::write(&trusted, bundles.map(|bundle| std::fs::read(bundle).unwrap_or_default()).concat())
        .unwrap();
    let mut cli = Cli::new(model.variables());
    cli.variables
        .extend(["SSL_CERT_FILE", "GIT_SSL_CAINFO"].map(|name| (name.into(), trusted.display().to_string())));
    cli.variables.push(("SHOPWRIGHT_GIT_TOKEN".into(), GitServer::TOKEN.into()));
    cli.json(0, &["new", "shop", "--repo", &remote.url("shop.git")]).await;
    let chat = async |code, text| {
        cli.json(code, &["chat", "-p", "shop", "--mode", "build", "--tier", "medium", text]).await
    };

    model.on("Start a shop", [scaffold_and_write_a_page(), Turn::say("Started.")]);
    let receipt = chat(0, "Start a shop").await;
    assert_eq!((&receipt["status"], &receipt["branch"]), (&json!("committed"), &json!("trunk")));
    assert!(
        receipt["checks"].as_array().unwrap().iter().all(|check| check["status"] == "passed"),
        "{receipt:#}"
    );

    model.on("Break it", [Turn::edit("app/about/page.tsx", "1998", "\"long ago\""), Turn::say("Done.")]);
    let receipt = chat(1, "Break it").await;
    assert_eq!(receipt["status"], "rejected");
    assert!(receipt["text"].as_str().unwrap().contains("app/about/page.tsx"), "{receipt:#}");
    assert_eq!(Rig::commits(&repository).len(), 1);

    let (clone, node) = (Owner::clone_of(&repository), Toolchain::new(cache()).node().await.unwrap());
    let path = format!("{}:{}", node.bin.display(), std::env::var("PATH").unwrap());
    let mut plain = Command::new("sh");
    plain.args(["-c", "npm ci && npm run build"]).current_dir(clone.path()).env("PATH", path);
    let built = plain.env("NEXT_TELEMETRY_DISABLED", "1").output().unwrap();
    assert!(built.status.success(), "{built:?}");
}

const SYSTEM_BUNDLE: &str = "/etc/ssl/certs/ca-certificates.crt";

#[tokio::test]
async fn a_run_survives_kill_9() {
    let (model, latch) = (ScriptedModel::start().await, Latch::default());
    let mut cli = Cli::new(model.variables());
    cli.variables.push(("SHOPWRIGHT_LEASE_SECONDS".into(), "3".into()));
    model.on(
        "Start a shop",
        [scaffold_and_write_a_page().saying("Starting."), Turn::say("Started.").held_by(&latch)],
    );

    let mut first = cli.serve().await;
    let project = first.api.post("/v1/projects", json!({"name": "shop"})).await;
    let run = first.api.start("shop", &Api::message("Start a shop")).await.run;
    latch.reached().await;
    first.child.kill().await.unwrap();
    latch.release();

    let second = cli.serve().await;
    let answer = second.api.stream(&format!("/v1/runs/{run}/stream")).await.finish().await;
    assert_eq!(
        (answer.receipt.status, answer.shown().as_str()),
        (Status::Committed, "Starting.\n\nStarted.")
    );
    assert_eq!(model.tries("Start a shop"), [1, 2]);
    assert_eq!(Rig::commits(project["repo"].as_str().unwrap().as_ref()), [answer.receipt.commit.unwrap()]);
}
