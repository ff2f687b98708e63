//! What a message takes when the repository, the thread or the list of projects is large.

use std::{collections::BTreeMap, path::Path};

use serde_json::json;
use shopwright_gate::Toolchain;
use shopwright_protocol::Status;
use shopwright_standins::Owner;
use shopwright_tests::{Api, Cli, ScriptedModel, Turn, cache};
use tokio::process::Command;

use shopwright_tests::figures::{peak_mebibytes, report, timed};

const QUESTION: &str = "Where is it?";

pub(crate) async fn run() {
    let model = ScriptedModel::start().await;
    let cli = Cli::new(model.variables());
    let server = cli.serve().await;
    let api = &server.api;
    let looking = Turn::call("search_code", json!({"pattern": "label77\\b"}))
        .and("list_files", json!({"glob": "*7.ts"}));
    model.on(QUESTION, [looking, Turn::say("There.")]);

    for files in [120, 12_000] {
        let name = format!("files-{files}");
        let project = api.post("/v1/projects", json!({"name": name})).await;
        let owner = Owner::clone_of(Path::new(project["repo"].as_str().unwrap()));
        for file in 0..files {
            let source = format!("export const label{file} = \"A line of source code\";\n").repeat(60);
            owner.write(&format!("src/area{}/file{file}.ts", file % 100), source);
        }
        owner.push(&[]);
        let asks = ask(api, &name, 12).await;
        report(&format!("Search and list in {files} files, first message"), "ms", &asks[..1], None);
        report(&format!("Search and list in {files} files, later ones"), "ms", &asks[1..], None);
    }
    report("Peak memory by then", "MiB", &[peak_mebibytes(&server)], None);

    report(
        "The same on 120 files, in a thread of 1,200 messages",
        "ms",
        &ask(api, "files-120", 600).await[589..],
        None,
    );
    in_the_studio(api, "files-120", "120 files, 1,200 messages").await;
    in_the_studio(api, "files-12000", "12,000 files, 24 messages").await;
    for number in 0..1000 {
        api.post("/v1/projects", json!({"name": format!("project-{number}")})).await;
    }
    report("The same, among 1,000 projects", "ms", &ask(api, "files-120", 11).await, None);
    report("Listing 1,000 projects", "ms", &[timed(api.get("/v1/projects")).await.1], None);
}

async fn in_the_studio(api: &Api, project: &str, size: &str) {
    let id = api.get(&format!("/v1/projects/{project}")).await["id"].take();
    let mut node = Command::new(Toolchain::new(cache()).node().await.unwrap().path("node"));
    node.arg(cache().join("rig/typescript/tests/browser/timing.ts"));
    node.args([id.as_str().unwrap(), Api::message("")["id"].as_str().unwrap(), QUESTION]);
    let output = Cli::of(api).lend_environment(&mut node).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let measures: BTreeMap<String, Vec<f64>> = serde_json::from_slice(&output.stdout).unwrap();
    for (measure, samples) in measures {
        report(&format!("Studio, {size}: {measure}"), "ms", &samples, None);
    }
}

async fn ask(api: &Api, project: &str, times: usize) -> Vec<f64> {
    let mut samples = Vec::new();
    for _ in 0..times {
        let (answer, took) = timed(api.chat(project, QUESTION)).await;
        assert_eq!(answer.receipt.status, Status::Answered, "{answer:#?}");
        samples.push(took);
    }
    samples
}
