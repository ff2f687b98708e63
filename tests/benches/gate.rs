//! Message to commit on a full shop with every check on, beside a plain install, build and type check.

use std::{path::Path, time::Duration};

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_gate::Toolchain;
use shopwright_protocol::{CheckStatus, Event, Receipt, Status};
use shopwright_standins::Owner;
use shopwright_tests::{Api, Cli, Latch, ScriptedModel, Turn, cache};
use tokio::process::Command;

use shopwright_tests::figures::{percentile, report, timed};

const ROUNDS: usize = 7;
const PLAIN_ROUNDS: usize = 3;
/// Every public page shows it, so an edit there is no easy case.
const FILE: &str = "components/site-footer.tsx";
const SUMMARY_TAKES: Duration = Duration::from_secs(3);

pub(crate) async fn run() {
    let model = ScriptedModel::start().await;
    let cli = Cli::new(model.variables());
    let server = cli.serve().await;
    let api = &server.api;
    let spec: Value = serde_json::from_str(include_str!("../../examples/shop.json")).unwrap();

    let (mut first_shops, mut repository) = (Vec::new(), String::new());
    for name in ["fills-the-cache", "one", "two", "shop"] {
        repository = api.post("/v1/projects", json!({"name": name})).await["repo"].as_str().unwrap().into();
        let (answer, took) = timed(api.tool(name, "generate_store_with_seo", json!({"spec": spec}))).await;
        assert_shipped(&answer.receipt);
        first_shops.push(took);
    }
    let mut plain_builds = Vec::new();
    for _ in 0..PLAIN_ROUNDS {
        plain_builds.push(plain_build(Path::new(&repository)).await);
    }
    let plain = Some(percentile(&plain_builds, 0.5));
    report("npm ci && npm run build && npx tsc --noEmit", "ms", &plain_builds, None);
    report("Spec to committed first shop", "ms", &first_shops[1..], plain);

    let mut editor = Editor { model: &model, edits: 0 };
    let (mut by_http, mut by_command, mut after_last_word) = (Vec::new(), Vec::new(), Vec::new());
    let mut by_mcp = Vec::new();
    for _ in 0..ROUNDS {
        let (receipt, took) = timed(send_by_mcp(api, &editor.next_edit(Turn::say("Done.")))).await;
        assert_shipped(&receipt);
        by_mcp.push(took);

        let (answer, took) = timed(api.chat("shop", &editor.next_edit(Turn::say("Done.")))).await;
        assert_shipped(&answer.receipt);
        by_http.push(took);

        let message = editor.next_edit(Turn::say("Done."));
        let (receipt, took) =
            timed(cli.json(0, &["chat", "-p", "shop", "--mode", "build", "--tier", "medium", &message]))
                .await;
        assert_shipped(&serde_json::from_value(receipt).unwrap());
        by_command.push(took);

        let latch = Latch::default();
        let stream =
            api.start("shop", &Api::message(&editor.next_edit(Turn::say("Done.").held_by(&latch)))).await;
        latch.reached().await;
        tokio::time::sleep(SUMMARY_TAKES).await;
        latch.release();
        let (answer, took) = timed(stream.finish()).await;
        assert_shipped(&answer.receipt);
        after_last_word.push(took);
    }
    report("Message to commit, one-file edit, HTTP", "ms", &by_http, plain);
    report("Message to commit, one-file edit, command line", "ms", &by_command, plain);
    report("Message to commit, one-file edit, MCP", "ms", &by_mcp, plain);
    report("Last word to commit, after a 3 s summary", "ms", &after_last_word, plain);
    report("A syntax error reported", "ms", &until_reported(api, "export const broken = (;").await, None);
    report(
        "A type error reported",
        "ms",
        &until_reported(api, "export const wrong: string = 1;").await,
        None,
    );
}

struct Editor<'a> {
    model: &'a ScriptedModel,
    edits: usize,
}

impl Editor<'_> {
    /// Scripts a change to what the pages show, and gives the message that asks for it.
    fn next_edit(&mut self, summary: Turn) -> String {
        self.edits += 1;
        let (message, line) =
            (format!("Edit {}", self.edits), format!("<p>Edit {}</p></footer>", self.edits));
        self.model.on(&message, [Turn::read(FILE), Turn::edit(FILE, "</footer>", &line), summary]);
        message
    }
}

async fn send_by_mcp(api: &Api, text: &str) -> Receipt {
    let arguments = json!({"project": "shop", "message": text, "mode": "build", "tier": "medium"});
    let params = json!({"name": "send_message", "arguments": arguments});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let request = api.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    let mut answer: Value = request.json(&call).send().await.unwrap().json().await.unwrap();
    serde_json::from_value(answer["result"]["structuredContent"].take()).unwrap()
}

/// The first shop of a machine, which installs the shop's packages and PostgreSQL.
pub(crate) async fn first_run() {
    let empty = tempfile::tempdir().unwrap();
    let cli = Cli::new(vec![("SHOPWRIGHT_CACHE".into(), empty.path().display().to_string())]);
    let spec = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/shop.json");
    let (_, took) = timed(cli.json(0, &["new", "shop", "--spec", spec])).await;
    report("Spec to committed first shop, on an empty cache", "ms", &[took], None);
}

fn assert_shipped(receipt: &Receipt) {
    let all_passed = receipt.checks.iter().all(|check| check.status == CheckStatus::Passed);
    assert!(receipt.status == Status::Committed && all_passed, "{receipt:#?}");
}

async fn until_reported(api: &Api, code: &str) -> Vec<f64> {
    let mut samples = Vec::new();
    for round in 0..ROUNDS {
        let write = json!({"path": format!("lib/fault-{round}.ts"), "content": code});
        let (answer, took) = timed(api.tool("shop", "create_or_update_file", write)).await;
        let is_reported =
            |event: &Event| matches!(event, Event::TextDelta { delta, .. } if delta.contains("lib/fault-"));
        assert!(
            answer.receipt.status == Status::Rejected && answer.events.iter().any(is_reported),
            "{answer:#?}"
        );
        samples.push(took);
    }
    samples
}

/// In a clean clone, with npm's own download cache warm.
async fn plain_build(repository: &Path) -> f64 {
    let (clone, node) = (Owner::clone_of(repository), Toolchain::new(cache()).node().await.unwrap());
    let path = format!("{}:{}", node.bin.display(), std::env::var("PATH").unwrap());
    let mut plain = Command::new("sh");
    plain
        .args(["-c", "npm ci && npm run build && npx tsc --noEmit"])
        .current_dir(clone.path())
        .env("PATH", path);
    let (output, took) = timed(plain.output()).await;
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    took
}
