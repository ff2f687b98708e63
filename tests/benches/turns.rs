//! The loop itself: a 20-turn message with 4,300 text deltas and 57 reads of 8 KB.

use std::{path::Path, time::Instant};

use serde_json::{Value, json};
use shopwright_protocol::{Event, Status};
use shopwright_standins::Owner;
use shopwright_tests::{Api, Cli, Review, ScriptedModel, Turn};

use shopwright_tests::figures::{cpu, peak_mebibytes, peer, report, timed};

const TURNS: usize = 20;
const WARM_UPS: usize = 5;
const MESSAGES: usize = 11;
const MESSAGE: &str = "Review the code.";

pub(crate) async fn run() {
    let model = ScriptedModel::start().await;
    let mut cli = Cli::new(model.variables());
    cli.variables.push(("SHOPWRIGHT_CEILING_DOLLARS".into(), "100".into()));
    let server = cli.serve().await;
    let project = server.api.post("/v1/projects", json!({"name": "shop"})).await;

    let (review, source) = (Review { turns: TURNS }, Review::source());
    let owner = Owner::clone_of(Path::new(project["repo"].as_str().unwrap()));
    review.paths().for_each(|path| owner.write(&path, &source));
    owner.push(&[]);
    model.on(MESSAGE, review.script());

    let (mut cpu_before, mut first_calls, mut first_tokens) = (0.0, Vec::new(), Vec::new());
    for round in 0..WARM_UPS + MESSAGES {
        if round == WARM_UPS {
            cpu_before = cpu(&server);
        }
        let mut message = Api::message(MESSAGE);
        message["id"] = json!(format!("thread-{round}"));
        let (earlier_calls, sent) = (model.arrivals().len(), Instant::now());
        let (stream, took) = timed(async {
            let mut stream = server.api.start("shop", &message).await;
            stream.until(|event| matches!(event, Event::TextDelta { .. })).await;
            stream
        })
        .await;
        first_tokens.push(took);
        first_calls.push((model.arrivals()[earlier_calls] - sent).as_secs_f64() * 1000.0);
        let receipt = stream.finish().await.receipt;
        assert_eq!((receipt.status, receipt.turns as usize), (Status::Answered, TURNS), "{receipt:#?}");
        assert_eq!(model.heard("tool").iter().filter(|result| result.ends_with(&source)).count(), 57);
    }
    let cpu_per_message = (cpu(&server) - cpu_before) / MESSAGES as f64;

    let of_peer =
        peer(&["warm", "ai", &TURNS.to_string(), &WARM_UPS.to_string(), &MESSAGES.to_string()]).await;
    report("CPU per 20-turn message", "ms", &[cpu_per_message], of_peer("cpuMs"));
    report("Peak memory after 16 such messages", "MiB", &[peak_mebibytes(&server)], of_peer("peakMiB"));
    report("Request to the provider's call", "ms", &first_calls[WARM_UPS..], None);
    report("Request to first token", "ms", &first_tokens[WARM_UPS..], of_peer("firstTokenMs"));
    let requests = model.requests();
    report(
        "Input that repeats the turn before, from the second",
        "%",
        &[repeated_share(&requests[requests.len() - TURNS..])],
        None,
    );

    // With no files, so that the repository's map is not counted.
    server.api.post("/v1/projects", json!({"name": "empty"})).await;
    model.on("Hello", [Turn::say("Hello.")]);
    server.api.chat("empty", "Hello").await;
    let request = model.requests().pop().unwrap();
    let prompt = request["messages"][0]["content"].to_string() + &request["tools"].to_string();
    report("Build mode's prompt and tools", "char", &[prompt.chars().count() as f64], None);
}

/// How much of a run's input a provider could serve from its cache, which holds only an unchanged start.
fn repeated_share(requests: &[Value]) -> f64 {
    let inputs = Vec::from_iter(requests.iter().map(|it| format!("{}{}", it["tools"], it["messages"])));
    let shared = |pair: &[String]| pair[0].bytes().zip(pair[1].bytes()).take_while(|(a, b)| a == b).count();
    let (repeated, all): (usize, usize) =
        (inputs.windows(2).map(shared).sum(), inputs[1..].iter().map(String::len).sum());
    repeated as f64 / all as f64 * 100.0
}
