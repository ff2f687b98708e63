//! Chat behind cargo-lambda, whose function URL really streams, with the stack's worker behind it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shopwright_aws_tests::{Daemon, Deployed, Function, FunctionUrl};
use shopwright_protocol::{Event, Status};
use shopwright_tests::{Api, Latch, Streaming, Turn};

pub(super) async fn through_a_streaming_url(stack: &Deployed, chat: &Function, buffered: &Api) {
    let url = FunctionUrl::start(stack).await;
    let chat = url.start_chat(stack, chat);

    let big =
        ["a", "b", "c"].map(|name| (format!("{name}.txt"), format!("{}\n", name.repeat(999)).repeat(200)));
    let files: Vec<_> = big.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    stack.project(buffered, "notes", &files).await;
    let streaming = url.client(&buffered.key);
    let urls = Urls { stack, streaming: &streaming, buffered };
    urls.text_arrives_as_it_is_made_and_stop_comes_from_another_process().await;
    urls.twenty_turns_span_invocations().await;
    urls.a_killed_driver_is_taken_over(chat).await;
}

struct Urls<'a> {
    stack: &'a Deployed,
    streaming: &'a Api,
    /// Served by other processes: the stack's own.
    buffered: &'a Api,
}

impl Urls<'_> {
    async fn start(&self, message: &str, turns: impl IntoIterator<Item = Turn>) -> Streaming {
        self.stack.model.on(message, turns);
        self.streaming.start("notes", &Api::message(message)).await
    }

    async fn text_arrives_as_it_is_made_and_stop_comes_from_another_process(&self) {
        let never = Latch::default();
        let mut stream = self.start("Think aloud", [Turn::say("First words").held_by(&never)]).await;
        stream.until(|event| matches!(event, Event::TextDelta { .. })).await;

        let stopped = Instant::now();
        tokio::join!(self.buffered.cancel(&stream.run), async {
            never.abandoned().await;
            println!("Stop reached the provider after {:?}", stopped.elapsed());
        });
        assert_eq!(stream.finish().await.receipt.status, Status::Cancelled);
    }

    async fn twenty_turns_span_invocations(&self) {
        let slow = [Latch::default(), Latch::default()];
        let read = |line: usize| {
            Turn::call("read_file", json!({"path": "a.txt", "offset": line, "limit": 3}))
                .saying(&format!("Part {line}."))
        };
        let mut turns: Vec<_> = (1..20).map(read).chain([Turn::say("That is all.")]).collect();
        for (place, latch) in [5, 12].into_iter().zip(&slow) {
            turns[place] = turns[place].clone().held_by(latch);
        }
        let stream = self.start("Read slowly", turns).await;
        for latch in &slow {
            latch.reached().await;
            // The step budget is 2 seconds, and only time can spend it.
            tokio::time::sleep(Duration::from_secs(2)).await;
            latch.release();
        }

        let answer = stream.finish().await;
        assert_eq!(
            (answer.receipt.status, answer.receipt.turns),
            (Status::Answered, 20),
            "{:#?}",
            answer.receipt
        );
        assert_eq!(self.stack.model.tries("Read slowly"), [1; 20]);
        let run = &answer.receipt.run;
        let message = json!({"type": "hand_on", "run": run}).to_string();
        let handed_on = |body: &Value| body["MessageBody"] == message;
        assert!(self.stack.aws.wiretap.calls().iter().filter(|call| handed_on(&call.body)).count() >= 2);

        let rejoined = self.buffered.stream(&format!("/v1/runs/{run}/stream")).await.finish().await;
        let whole = (1..20).map(|line| format!("Part {line}.\n\n")).collect::<String>() + "That is all.";
        assert_eq!((answer.shown(), rejoined.shown()), (whole.clone(), whole));
    }

    async fn a_killed_driver_is_taken_over(&self, chat: Daemon) {
        let (message, mid_answer) = ("Read it all", Latch::default());
        let read_all = ["b.txt", "c.txt"]
            .iter()
            .fold(Turn::read("a.txt"), |turn, path| turn.and("read_file", json!({"path": path})));
        let turns =
            [read_all.saying("Reading.").using(1000, 10), Turn::say("All read.").held_by(&mid_answer)];
        let run = self.start(message, turns).await.run;
        mid_answer.reached().await;
        drop(chat);
        let killed = Instant::now();
        mid_answer.release();

        // No client is attached, and none asks, until the worker has called the model.
        shopwright_tests::eventually(async || (self.stack.model.tries(message) == [1, 2]).then_some(()))
            .await;
        println!("A killed driver was taken over after {:?}", killed.elapsed());
        let heard: usize = self.stack.model.heard("tool").iter().map(String::len).sum();
        assert!(heard >= 600_000, "the resumed turn had {heard} bytes of results");
        let answer = self.buffered.stream(&format!("/v1/runs/{run}/stream")).await.finish().await;
        assert_eq!(
            (answer.receipt.status, answer.shown().as_str()),
            (Status::Answered, "Reading.\n\nAll read.")
        );
    }
}
