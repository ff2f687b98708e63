//! The loop itself: a 20-turn message with 4,300 text deltas and 57 reads of 8 KB.
//!
//! `SHOPWRIGHT_PEERS` names a built harness whose `node bench.mjs warm ai 20 5 11` gives the same
//! workload to the AI SDK. Without it, only our own figures are printed.

use std::path::Path;

use serde_json::{Value, json};
use shopwright_protocol::{Event, Status};
use shopwright_standins::Owner;
use shopwright_tests::{Api, Cli, ScriptedModel, Turn};
use tokio::process::Command;

use crate::figures::{cpu, peak_mebibytes, report, timed};

const TURNS: usize = 20;
const WARM_UPS: usize = 5;
const MESSAGES: usize = 11;
const MESSAGE: &str = "Review the code.";

pub(crate) async fn run() {
    let model = ScriptedModel::start().await;
    let cli = Cli::new(model.variables());
    let server = cli.serve().await;
    let project = server.api.post("/v1/projects", json!({"name": "shop"})).await;

    let paths = |turn: usize| (0..3).map(move |file| format!("src/t{turn}/f{file}.ts"));
    let source = "export const label = \"A line of source code, as a model reads it\";\n".repeat(123);
    let owner = Owner::clone_of(Path::new(project["repo"].as_str().unwrap()));
    (1..TURNS).flat_map(paths).for_each(|path| owner.write(&path, &source));
    owner.push(&[]);
    let words = |count: usize| (0..count).map(|word| format!("w{word:03} ")).collect::<String>();
    let reading = |turn| {
        paths(turn).fold(Turn::say(&words(200)), |turn, path| turn.and("read_file", json!({"path": path})))
    };
    model.on(MESSAGE, (1..TURNS).map(reading).chain([Turn::say(&words(500))]));

    let (mut cpu_before, mut first_tokens) = (0.0, Vec::new());
    for round in 0..WARM_UPS + MESSAGES {
        if round == WARM_UPS {
            cpu_before = cpu(&server);
        }
        let mut message = Api::message(MESSAGE);
        message["id"] = json!(format!("thread-{round}"));
        let (stream, took) = timed(async {
            let mut stream = server.api.start("shop", &message).await;
            stream.until(|event| matches!(event, Event::TextDelta { .. })).await;
            stream
        })
        .await;
        first_tokens.push(took);
        let receipt = stream.finish().await.receipt;
        assert_eq!((receipt.status, receipt.turns as usize), (Status::Answered, TURNS), "{receipt:#?}");
        assert_eq!(model.heard("tool").iter().filter(|result| result.ends_with(&source)).count(), 57);
    }
    let cpu_per_message = (cpu(&server) - cpu_before) / MESSAGES as f64;

    let peer = peer().await;
    let of_peer =
        |field: &str| peer.as_ref()?[field].to_string().trim_matches('"').split(' ').next()?.parse().ok();
    report("CPU per 20-turn message", "ms", &[cpu_per_message], of_peer("cpuMs"));
    report("Peak memory after 16 such messages", "MiB", &[peak_mebibytes(&server)], of_peer("peakMiB"));
    report("Request to first token", "ms", &first_tokens[WARM_UPS..], of_peer("firstTokenMs"));
    let request = &model.requests()[0];
    let prompt = request["messages"][0]["content"].to_string() + &request["tools"].to_string();
    report("Build mode's prompt and tools", "char", &[prompt.chars().count() as f64], None);
}

async fn peer() -> Option<Value> {
    let folder = std::env::var_os("SHOPWRIGHT_PEERS")?;
    let counts = [TURNS, WARM_UPS, MESSAGES].map(|count| count.to_string());
    let output = Command::new("node")
        .args(["bench.mjs", "warm", "ai"])
        .args(counts)
        .current_dir(folder)
        .output()
        .await;
    Some(serde_json::from_slice(&output.unwrap().stdout).expect("the peer prints its figures"))
}
