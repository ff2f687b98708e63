//! The chat Lambda's own binary on the stand-in: how soon it speaks, and what a message asks of AWS.

use std::time::{Duration, Instant};

use serde_json::json;
use shopwright_aws_tests::{Call, Deployed, FunctionUrl, billed};
use shopwright_protocol::{Event, Status};
use shopwright_tests::{
    Api, Review, Turn,
    figures::{is_wanted, millis_since, peer, report},
};

const ROUNDS: usize = 7;
/// Milliseconds. The stand-in answers one call at a time, so calls that are sent together overlap only if they are slow.
const COUNTING_DELAY: u64 = 100;
const GREETING: &str = "Hello";
const SETTINGS: &str = "SHOPWRIGHT_MESSAGES_PER_MINUTE=1000\nSHOPWRIGHT_TURNS=200\nSHOPWRIGHT_TOKENS=9000000\n\
    SHOPWRIGHT_CEILING_DOLLARS=900\nSHOPWRIGHT_MONTHLY_CAP_DOLLARS=9000\n";

#[tokio::main]
async fn main() {
    if !is_wanted("aws") {
        return;
    }
    let stack = Deployed::prepare().await;
    let printed = stack.deploy(&(stack.usual_settings() + SETTINGS)).await.unwrap();
    let operator = stack.client(&printed["SHOPWRIGHT_URL"], &printed["SHOPWRIGHT_API_KEY"]);
    let name = operator.get("/v1/me").await["name"].as_str().unwrap().to_owned();
    operator.post(&format!("/v1/admin/users/{name}/grants"), json!({"micros": 5_000_000_000_u64})).await;
    let (source, paths) = (Review::source(), Vec::from_iter(Review { turns: 200 }.paths()));
    let files: Vec<_> = paths.iter().map(|path| (path.as_str(), source.as_str())).collect();
    let small = stack.project(&operator, "small", &files[..57]).await.id;
    let large = stack.project(&operator, "large", &files).await.id;
    stack.model.on(GREETING, [Turn::say("Hello to you.")]);
    for project in [&small, &large] {
        operator.chat(project, GREETING).await;
    }

    let [chat, ..] = stack.functions().await;
    let mut cold = Vec::new();
    for _ in 0..ROUNDS {
        let url = FunctionUrl::start(&stack).await;
        let (client, began) = (url.client(&operator.key), Instant::now());
        let _chat = url.start_chat(&stack, &chat);
        let (took, calls) = until_first_token(&stack, &client, &small, began).await;
        cold.push(took - busy_millis(&calls));
    }
    let of_peer = peer(&["cold", "ai", "7"]).await;
    report("Process start to first token, the stand-in's time aside", "ms", &cold, of_peer("firstTokenMs"));

    let url = FunctionUrl::start(&stack).await;
    let (client, _chat) = (url.client(&operator.key), url.start_chat(&stack, &chat));
    client.chat(&small, GREETING).await;
    for delay in [0, 5, COUNTING_DELAY] {
        stack.aws.wiretap.delay(Duration::from_millis(delay));
        let mut samples = Vec::new();
        for _ in 0..ROUNDS {
            samples.push(until_first_token(&stack, &client, &small, Instant::now()).await);
        }
        let each = |figure: fn(&(f64, Vec<Call>)) -> f64| Vec::from_iter(samples.iter().map(figure));
        report(
            &format!("Request to first token, {delay} ms added to each call"),
            "ms",
            &each(|it| it.0),
            None,
        );
        if delay == COUNTING_DELAY {
            report("  calls before it", "", &each(|it| it.1.len() as f64), None);
            report("  of them in sequence", "", &each(|it| in_sequence(&it.1) as f64), None);
        }
    }
    stack.aws.wiretap.delay(Duration::ZERO);
    for (project, turns) in [(&small, 20), (&large, 200)] {
        what_a_review_writes(&stack, &client, project, turns).await;
    }
}

/// The milliseconds since `began`, and the calls that chat finished in them.
async fn until_first_token(
    stack: &Deployed,
    client: &Api,
    project: &str,
    began: Instant,
) -> (f64, Vec<Call>) {
    let mut stream = client.start(project, &Api::message(GREETING)).await;
    stream.until(|event| matches!(event, Event::TextDelta { .. })).await;
    let (took, spoke) = (millis_since(began), Instant::now());
    stream.finish().await;
    let mut calls = stack.aws.wiretap.take_calls();
    calls.retain(|call| call.caller == "chat" && call.began >= began && call.ended <= spoke);
    calls.sort_by_key(|call| call.ended);
    (took, calls)
}

/// The longest chain of calls of which none overlaps the next. They are sorted by their ends.
fn in_sequence(calls: &[Call]) -> usize {
    let mut last_end = None;
    calls
        .iter()
        .filter(|call| {
            last_end.is_none_or(|end| call.began >= end) && {
                last_end = Some(call.ended);
                true
            }
        })
        .count()
}

/// For how long at least one of the calls was under way.
fn busy_millis(calls: &[Call]) -> f64 {
    let mut spans = Vec::from_iter(calls.iter().map(|call| (call.began, call.ended)));
    spans.sort();
    let (mut busy, mut counted_until) = (Duration::ZERO, spans[0].0);
    for (began, ended) in spans {
        busy += ended.saturating_duration_since(began.max(counted_until));
        counted_until = counted_until.max(ended);
    }
    busy.as_secs_f64() * 1000.0
}

async fn what_a_review_writes(stack: &Deployed, client: &Api, project: &str, turns: usize) {
    let text = format!("Review it in {turns} turns");
    stack.model.on(&text, Review { turns }.script());
    stack.aws.wiretap.take_calls();
    let receipt = client.chat(project, &text).await.receipt;
    assert_eq!((receipt.status, receipt.turns as usize), (Status::Answered, turns), "{receipt:#?}");

    let calls = stack.aws.wiretap.take_calls();
    let sent = |operations: &[&str]| {
        let calls = calls.iter().filter(|call| operations.contains(&call.operation.as_str()));
        calls.map(|call| call.request_bytes).sum::<usize>() as f64
    };
    let table = sent(&["PutItem", "DeleteItem", "TransactWriteItems"]);
    let transcript = stack.model.requests().last().unwrap()["messages"].to_string().len() as f64;
    report(&format!("{turns} turns: requests that write to DynamoDB"), "kB", &[table / 1000.0], None);
    report(
        "  those and S3's, as a share of the transcript",
        "%",
        &[(table + sent(&["S3 PUT"])) / transcript * 100.0],
        None,
    );
    for (operation, count) in billed(&calls) {
        report(&format!("  {operation}"), "", &[count as f64], None);
    }
}
