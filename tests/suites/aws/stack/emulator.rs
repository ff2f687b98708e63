//! Each file in `events/`, under the runtime emulator that `sam local invoke` uses.

use std::fs;

use serde_json::{Value, json};
use shopwright_aws::wire::Report;
use shopwright_aws_tests::{Call, Deployed, Emulator, Function, repository};
use shopwright_protocol::CheckStatus;
use shopwright_tests::figures::timed;

fn sample(name: &str) -> Value {
    serde_json::from_slice(&fs::read(repository().join("events").join(name)).unwrap()).unwrap()
}

pub(super) async fn every_sample_event_runs(stack: &Deployed, functions: &[Function; 3], message: &[Call]) {
    let [chat, worker, builder] = functions.each_ref().map(|function| Emulator::start(stack, function));
    stack.image.wipe_disk();
    let (chat, worker, builder) = tokio::join!(chat, worker, builder);
    let files = fs::read_dir(repository().join("events")).unwrap().map(|file| file.unwrap().file_name());
    for name in files.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".json")) {
        let (emulator, expected) = match name.as_str() {
            "chat-request.json" => (&chat, r#"{"ok":true"#),
            "worker-job.json" | "worker-watchdog.json" => (&worker, r#"{"batchItemFailures":[]}"#),
            "worker-tick.json" => (&worker, "null"),
            "worker-operator-key.json" => (&worker, r#"{"key":null}"#),
            "builder-verify.json" => {
                (&builder, r#"{"failed":{"kind":"unavailable","code":"transfer_failed""#)
            }
            _ => panic!("nothing runs events/{name}"),
        };
        let answer = emulator.invoke(&sample(&name)).await;
        assert!(answer.starts_with(expected), "{name}: {answer}");
    }
    only_the_bad_message_of_a_batch_comes_back(&worker).await;
    a_new_builder_starts_from_the_stored_cache(&builder, message).await;
}

async fn only_the_bad_message_of_a_batch_comes_back(worker: &Emulator) {
    let good = sample("worker-job.json")["Records"][0].take();
    let mut bad = good.clone();
    (bad["messageId"], bad["body"]) = ("bad".into(), r#"{"type":"from_a_newer_release"}"#.into());
    let answer = worker.invoke(&json!({"Records": [good, bad]})).await;
    assert_eq!(answer, r#"{"batchItemFailures":[{"itemIdentifier":"bad"}]}"#);
}

/// Repeats the worker's real order, on an empty disk.
async fn a_new_builder_starts_from_the_stored_cache(builder: &Emulator, message: &[Call]) {
    let order = &message.iter().find(|call| call.operation == "Invoke").unwrap().body;
    let (answer, took) = timed(builder.invoke(order)).await;
    println!("A builder with an empty disk gave its verdict after {took:.0} ms");
    let Report::Verified(checks) = serde_json::from_str(answer.lines().last().unwrap()).unwrap() else {
        panic!("{answer}")
    };
    assert!(checks.iter().all(|check| check.status == CheckStatus::Passed), "{checks:#?}");
    let log = builder.daemon.output();
    for (layer, source) in [("Dependencies", "Here"), ("Build", "Stored")] {
        assert!(log.contains(&format!(r#""layer":"{layer}","found":"{source}""#)), "{log}");
    }
    assert!(!log.contains("Installing"), "{log}");
}
