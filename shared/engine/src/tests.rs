//! Feeds journals to the engine and asserts what it does next.

mod sequel;

use std::time::Duration;

use proptest::{prelude::*, test_runner::RngSeed};
use shopwright_protocol::*;

use crate::*;

const RATES: Rates =
    Rates { input: 2_000_000, output: 10_000_000, cache_read: 200_000, cache_write: 2_500_000 };
const PRICE: Price = Price { rates: RATES, above: None };

struct Run {
    state: State,
    journal: Vec<Entry>,
    now: u64,
}

impl Run {
    fn new() -> Self {
        Self::with(Mode::Build, Limits::default())
    }

    fn with(mode: Mode, limits: Limits) -> Self {
        let model = ModelTerms { id: "model".into(), price: PRICE, max_output: 16_000 };
        let admission = Admission {
            run: "run".into(),
            user: "user".into(),
            project: "project".into(),
            thread: Some("thread".into()),
            mode,
            tier: Tier::Medium,
            task: Task::Message { text: "Change the title".into(), images: vec![], model, remark: None },
            limits,
            continues: None,
            commits_publish: false,
            at: 0,
        };
        let journal = vec![Entry::Admitted(Box::new(admission.clone()))];
        let mut run = Self { state: State::new(admission), journal, now: 0 };
        assert_eq!(run.step(), Step::Brief);
        run.add(Entry::Briefed(Box::default()));
        run
    }

    fn add(&mut self, entry: Entry) -> &mut Self {
        self.state.apply(&entry);
        self.journal.push(entry);
        self
    }

    /// The next step that has an effect.
    fn step(&mut self) -> Step {
        loop {
            match next(&self.state, self.now).unwrap() {
                Step::Record(entry) => self.add(entry),
                step => return step,
            };
        }
    }

    fn ask(&mut self) -> u32 {
        let Step::CallModel { max_output, .. } = self.step() else { panic!("no call: {:?}", self.step()) };
        self.add(Entry::Asked { max_output });
        max_output
    }

    fn turn_using(&mut self, usage: Usage, text: &str, outcomes: Vec<Outcome>) -> &mut Self {
        self.ask();
        let call = |_| {
            Block::Call(ToolCall { id: "c".into(), name: "t".into(), arguments: "{}".into(), native: None })
        };
        let text = Block::Text { text: text.into(), native: None };
        let blocks = [text].into_iter().chain(outcomes.iter().map(call)).collect();
        self.add(Entry::Replied(Reply {
            blocks,
            finish: Finish::Complete,
            usage,
            cost_micros: PRICE.cost(usage),
        }));
        if !outcomes.is_empty() {
            assert!(matches!(self.step(), Step::RunTools { calls, .. } if calls.len() == outcomes.len()));
            self.add(Entry::Worked(outcomes));
        }
        self
    }

    fn turn(&mut self, text: &str, outcomes: Vec<Outcome>) -> &mut Self {
        self.turn_using(usage(1000, 50), text, outcomes)
    }

    fn judge(&mut self, errors: &[&str]) -> &mut Self {
        assert_eq!(self.step(), Step::Verify);
        let errors = errors.iter().map(ToString::to_string).collect();
        self.add(Entry::Judged(vec![Check::finished(CheckName::Types, Duration::ZERO, errors)]))
    }

    fn ship(&mut self) -> &mut Self {
        assert!(matches!(self.step(), Step::Ship { .. }));
        self.add(Entry::Shipped(Shipment::Landed(Landing {
            commit: Some("abc".into()),
            ..Landing::default()
        })))
    }

    fn finish(&mut self) -> Receipt {
        assert_eq!(self.step(), Step::Finish);
        let due = bill(&self.state);
        let is_forgiven = matches!(due.status, Status::Cancelled | Status::Rejected);
        self.add(Entry::Finished(Box::new(ending(
            &self.state,
            if is_forgiven { 0 } else { due.charged_micros },
        ))));
        assert_eq!(next(&self.state, self.now), None);
        receipt(&self.state)
    }
}

fn usage(input: u64, output: u64) -> Usage {
    Usage { input, output, ..Usage::default() }
}

fn write(text: &str) -> Vec<Outcome> {
    vec![Outcome::saying("ok").staging(FileChanges::from([("a.ts".into(), Some(text.into()))]))]
}

fn broke(error: Error) -> Entry {
    Entry::Broke(ModelFailure { error, usage: usage(1000, 0) })
}

#[test]
fn a_green_change_ships_and_is_charged() {
    let receipt = Run::new().turn("", write("1")).turn("Done.", vec![]).judge(&[]).ship().finish();
    assert_eq!((receipt.status, receipt.stop, receipt.turns), (Status::Committed, Some(Stop::Natural), 2));
    assert_eq!((receipt.text.as_str(), receipt.cost_micros, receipt.charged_micros), ("Done.", 5000, 5000));
}

#[test]
fn a_turn_of_only_answers_needs_no_further_call() {
    let answer = Outcome { answer: Some("3 orders".into()), ..Outcome::default() };
    let receipt = Run::new().turn("", vec![answer]).finish();
    assert_eq!((receipt.status, receipt.text.as_str()), (Status::Answered, "3 orders"));
}

#[test]
fn a_card_ships_nothing_and_keeps_the_draft() {
    let card = Card::Plan { title: "t".into(), plan: "p".into() };
    let mut run = Run::new();
    let receipt = run
        .turn("", write("1"))
        .turn("", vec![Outcome { card: Some(card.clone()), ..Outcome::default() }])
        .finish();
    assert_eq!(
        (receipt.status, receipt.stop, receipt.card),
        (Status::NeedsInput, Some(Stop::Card), Some(card))
    );
    assert!(!run.state.draft.is_empty());
}

#[test]
fn finished_work_ships_at_the_turn_cap() {
    for (mode, cap) in [(Mode::Build, 20), (Mode::Agent, 20), (Mode::Ask, 8), (Mode::Plan, 8)] {
        let mut run = Run::with(mode, Limits::default());
        (0..cap).for_each(|turn| _ = run.turn("", write(&turn.to_string())));
        let receipt = run.judge(&[]).ship().finish();
        assert_eq!(
            (receipt.status, receipt.stop, receipt.turns),
            (Status::Committed, Some(Stop::TurnCap), cap)
        );
    }
}

#[test]
fn a_prefix_that_is_sent_again_is_not_counted_again() {
    let mut run = Run::new();
    for input in [100_000, 140_000, 179_000] {
        run.turn_using(usage(input, 100), "", write("1"));
    }
    run.turn_using(usage(179_500, 500), "", write("2"));
    assert_eq!(run.judge(&[]).ship().finish().stop, Some(Stop::TokenBudget));
}

#[test]
fn two_idle_turns_end_the_run_only_after_three_continuations() {
    let mut run = Run::new();
    (0..4).for_each(|_| _ = run.turn("Looking.", vec![Outcome::saying("nothing")]));
    assert_eq!(run.finish().stop, Some(Stop::NoProgress));

    let mut run = Run::new();
    for turn in 0..10 {
        let seen = [(format!("file{turn}"), Seen { sha: "s".into(), lines: 1 })].into();
        run.turn("", vec![Outcome { seen, ..Outcome::default() }]);
    }
    assert!(matches!(run.step(), Step::CallModel { .. }), "reading something new is progress");
}

#[test]
fn the_turns_end_at_the_time_limit() {
    let mut run = Run::new();
    run.turn("", write("1")).now = 30 * 60 * 1000;
    assert_eq!(run.judge(&[]).ship().finish().stop, Some(Stop::TimeLimit));
}

#[test]
fn a_failing_provider_is_retried_with_backoff_then_reported_for_free() {
    let mut run = Run::new();
    run.turn("So far.", write("1"));
    let mut waits = vec![];
    while let Step::CallModel { after, max_output } = run.step() {
        waits.push(after.as_millis());
        let error = match waits.len() {
            2 => Error::rate_limited("rate", "Slow down.", 7),
            _ => Error::unavailable("overloaded", "Overloaded."),
        };
        run.add(Entry::Asked { max_output }).add(broke(error));
    }
    assert_eq!(waits, [0, 500, 7000, 2000, 4000]);
    let receipt = run.finish();
    assert_eq!(
        (receipt.status, receipt.stop, receipt.charged_micros),
        (Status::Failed, Some(Stop::Error), 0)
    );
    assert_eq!(receipt.text, "Overloaded.\n\nThis message was free.\n\nSo far.");
}

#[test]
fn a_wrong_key_is_not_retried() {
    let mut run = Run::new();
    run.ask();
    assert_eq!(run.add(broke(Error::unauthorized("key", "Wrong key."))).finish().status, Status::Failed);
}

#[test]
fn a_retried_call_is_charged_once() {
    let mut run = Run::new();
    run.ask();
    let receipt = run.add(broke(Error::unavailable("cut", "Cut."))).turn("Hello.", vec![]).finish();
    assert_eq!((receipt.cost_micros, receipt.charged_micros), (4500, 2500));
}

#[test]
fn there_are_two_repair_rounds_of_four_turns() {
    let mut run = Run::new();
    run.turn("", write("1")).turn("Done.", vec![]).judge(&["first"]);
    (0..4).for_each(|turn| _ = run.turn("", write(&turn.to_string())));
    let receipt = run.judge(&["second"]).turn("", write("2")).turn("", vec![]).judge(&["third"]).finish();
    assert_eq!((receipt.status, receipt.repairs, receipt.stop), (Status::Rejected, 2, Some(Stop::Natural)));
    assert!(receipt.text.contains("[types] third") && receipt.charged_micros == 0);
}

#[test]
fn the_same_errors_end_the_repairs() {
    let mut run = Run::new();
    let receipt =
        run.turn("", write("1")).turn("", vec![]).judge(&["same"]).turn("", vec![]).judge(&["same"]).finish();
    assert_eq!((receipt.status, receipt.repairs), (Status::Rejected, 1));
}

#[test]
fn a_long_log_is_cut_between_characters() {
    let mut run = Run::with(Mode::Build, Limits { repair_rounds: 0, ..Limits::default() });
    let receipt = run.turn("", write("1")).turn("", vec![]).judge(&[&"✓".repeat(9000)]).finish();
    assert_eq!(receipt.text.matches('✓').count(), 1000);
}

#[test]
fn a_moved_head_is_verified_again_three_times_at_most_and_stop_waits() {
    let mut run = Run::new();
    run.turn("", write("1")).turn("", vec![]).judge(&[]);
    for _ in 0..3 {
        assert_eq!(run.step(), Step::Ship { may_replay: true });
        let files = run.state.draft.files.clone();
        run.add(Entry::Shipped(Shipment::Replayed { onto: Base::default(), files }));
        assert!(!run.state.can_be_stopped());
        run.judge(&[]);
    }
    assert_eq!(run.step(), Step::Ship { may_replay: false });
}

#[test]
fn the_receipt_corrects_a_model_that_claims_a_failed_edit() {
    let failed = Outcome::from(Error::invalid("no_match", "No match."));
    let receipt = Run::new().turn("", vec![failed]).turn("Button renamed.", vec![]).finish();
    assert_eq!(
        (receipt.status, receipt.text.as_str()),
        (Status::Answered, "Button renamed.\n\nNothing was changed.")
    );
}

#[test]
fn an_empty_run_is_free_and_says_so() {
    let receipt = Run::new().turn("", vec![]).finish();
    assert!(receipt.cost_micros > 0 && receipt.charged_micros == 0 && receipt.text.ends_with("was free."));
}

/// The text that a client ends up showing.
fn shown(events: &[Event]) -> String {
    let (mut text, mut step_start) = (String::new(), 0);
    for event in events {
        match event {
            Event::StartStep => step_start = text.len(),
            Event::ResetStep => text.truncate(step_start),
            Event::TextDelta { delta, .. } => text.push_str(delta),
            _ => {}
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The model uses all the output that it is allowed, and the cache never helps.
    #[test]
    fn no_run_costs_more_than_its_ceiling(ceiling_micros in 0..2_000_000u64) {
        let mut run = Run::with(Mode::Build, Limits { ceiling_micros, tokens: 10_000_000, ..Limits::default() });
        while let Step::CallModel { max_output, .. } = run.step() {
            let input = run.state.meter.input_tokens();
            run.turn_using(Usage { cache_written: input, ..usage(input, max_output.into()) }, "", write("1"));
        }
        let receipt = receipt(&run.state);
        prop_assert!(receipt.cost_micros <= ceiling_micros);
        prop_assert_eq!(receipt.stop, Some(Stop::CostCeiling));
    }

    #[test]
    fn no_text_shows_twice_whenever_a_client_reads(reads in prop::collection::vec(any::<bool>(), 32)) {
        let mut run = Run::new();
        run.turn("Un. ", write("1")).ask();
        run.add(Entry::Said("Dé".into())).add(broke(Error::unavailable("cut", "Cut."))).ask();
        run.add(Entry::Said("Deu".into())).add(Entry::Resumed).turn("Deux.", vec![]).judge(&[]).ship().finish();

        let (mut view, mut events) = (View::default(), vec![]);
        for (entry, read) in run.journal.iter().zip(&reads) {
            view.push(entry);
            if *read {
                events.extend(view.take());
            }
        }
        events.extend(view.take());
        prop_assert_eq!(shown(&events), "Un. Deux.");

        let mut replay = View::default();
        run.journal.iter().for_each(|entry| replay.push(entry));
        prop_assert!(!replay.take().contains(&Event::ResetStep));
    }
}
