//! The ledger alone, under everything that can happen to runs at once.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use async_trait::async_trait;
use futures::future::join_all;
use proptest::{prelude::*, test_runner::RngSeed};
use shopwright_app::ledger::{Bill, Grant, Ledger, Payer, Posting, Terms};
use shopwright_protocol::{Error, Result, Status, Usage};
use shopwright_storage::{Expect, Item, Key, Range, Store, Watch, Write, unix_millis};

const CEILING: u64 = 300;
const TERMS: Terms = Terms { balances: true, monthly_cap_micros: None, daily_allowance_micros: 250 };
const USERS: [&str; 2] = ["first", "second"];

/// What happens to one commit.
#[derive(Clone, Copy, Debug)]
enum Mishap {
    None,
    CrashBefore,
    CrashAfter,
}

/// A real store whose commits meet these mishaps in turn, and then no more.
struct Unlucky {
    store: Arc<dyn Store>,
    mishaps: Vec<Mishap>,
    commits: AtomicUsize,
}

#[async_trait]
impl Store for Unlucky {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        let item = self.store.get(key).await;
        // Lets other runs in between a read and the commit that relies on it.
        tokio::task::yield_now().await;
        item
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        self.store.range(range).await
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<bool> {
        let crash = || Error::internal("the process died");
        match self.mishaps.get(self.commits.fetch_add(1, Relaxed)) {
            Some(Mishap::CrashBefore) => Err(crash()),
            Some(Mishap::CrashAfter) => self.store.commit(writes).await.and(Err(crash())),
            Some(Mishap::None) | None => self.store.commit(writes).await,
        }
    }

    fn watch(&self, partition: &str) -> Watch {
        self.store.watch(partition)
    }
}

/// A run, and how each of the drivers that it was delivered to believes that it ended.
#[derive(Clone, Debug)]
struct Run {
    user: usize,
    endings: Vec<(Status, u64)>,
}

fn runs() -> impl Strategy<Value = Vec<Run>> {
    let status =
        prop::sample::select(&[Status::Committed, Status::Cancelled, Status::Rejected, Status::Failed]);
    let endings = prop::collection::vec((status, 0..2 * CEILING), 1..4);
    prop::collection::vec((0..USERS.len(), endings).prop_map(|(user, endings)| Run { user, endings }), 1..10)
}

fn mishaps() -> impl Strategy<Value = Vec<Mishap>> {
    use Mishap::*;
    prop::collection::vec(prop::sample::select(&[None, None, CrashBefore, CrashAfter]), 0..40)
}

fn bill(status: Status, cost_micros: u64) -> Bill {
    let due_micros = if status == Status::Failed { 0 } else { cost_micros };
    Bill { status, usage: Usage::default(), cost_micros, due_micros }
}

fn payer(user: &str, run: impl ToString, at: u64) -> Payer {
    Payer { user: user.into(), project: "shop".into(), run: run.to_string(), at }
}

/// After a crash the work is delivered again. A refusal is final.
async fn until_done<T>(attempt: impl AsyncFn() -> Result<T>) -> Option<T> {
    loop {
        match attempt().await {
            Ok(done) => return Some(done),
            Err(error) if error.code == "no_credit" => return None,
            Err(_) => {}
        }
    }
}

/// Commits a posting together with an entry that can be written once, as admission and the driver do.
async fn journal(store: &dyn Store, entry: &Key, posting: impl AsyncFn() -> Result<Posting>) -> Result<()> {
    loop {
        let Posting { micros, mut writes } = posting().await?;
        writes.push(Write::put(entry.clone(), &micros).expect(Expect::Absent));
        if store.commit(writes).await? || store.get(entry).await?.is_some() {
            return Ok(());
        }
    }
}

async fn assert_balanced(ledger: &Ledger, user: &str) {
    let account = ledger.account(user).await.unwrap();
    assert_eq!(
        account.granted_micros,
        account.balance_micros + account.reserved_micros + account.charged_micros
    );
    assert!(
        account.balance_micros <= account.granted_micros
            && account.forgiven_micros <= TERMS.daily_allowance_micros
    );
}

async fn play(grants: [u64; 2], runs: Vec<Run>, mishaps: Vec<Mishap>) {
    let ports = crate::ports().await;
    let store = ports.storage.store.clone();
    let store: Arc<dyn Store> = Arc::new(Unlucky { store, mishaps, commits: 0.into() });
    let ledger = &Ledger::new(store.clone(), TERMS);
    let at = unix_millis() as u64;

    let twice = USERS.into_iter().zip(grants).flat_map(|grant| [grant; 2]);
    join_all(twice.map(async |(user, micros)| {
        until_done(async || ledger.grant(user, &Grant { id: "welcome".into(), micros, at }).await).await
    }))
    .await;

    let deliveries =
        runs.iter().enumerate().flat_map(|(id, run)| run.endings.iter().map(move |end| (id, run.user, end)));
    join_all(deliveries.map(async |(id, user, &(status, cost))| {
        let payer = payer(USERS[user], id, at);
        let (first, last) = (Key::new("admitted", &payer.run), Key::new("receipts", &payer.run));
        let admit = async || {
            journal(&*store, &first, async || {
                ledger.reserve(ledger.books(&payer.user, payer.at).await?, &payer, 20, CEILING)
            })
            .await
        };
        if until_done(admit).await.is_some() {
            assert_balanced(ledger, &payer.user).await;
            until_done(async || {
                journal(&*store, &last, async || ledger.settle(&payer, bill(status, cost)).await).await
            })
            .await;
            assert_balanced(ledger, &payer.user).await;
        }
    }))
    .await;

    for (user, granted) in USERS.into_iter().zip(grants) {
        let statement = ledger.user_statement(user, None).await.unwrap();
        let account = statement.account.unwrap();
        assert_eq!((account.granted_micros, account.reserved_micros), (granted, 0));
        assert_eq!(
            (account.charged_micros, account.balance_micros),
            (statement.charged_micros, granted - statement.charged_micros)
        );
        for line in statement.runs {
            let charged = line.settled.unwrap().charged_micros;
            assert!(charged <= line.ceiling_micros && line.ceiling_micros <= CEILING);
            assert_eq!(store.read(&Key::new("receipts", line.payer.run)).await.unwrap(), Some(charged));
        }
    }
    let (month, project) = (
        ledger.books("anyone", at).await.unwrap().month,
        ledger.project_statement("shop", None, None).await.unwrap(),
    );
    assert_eq!((month.held_micros, month.spent_micros), (0, project.cost_micros));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::LEDGER_CASES, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_books_balance_through_races_crashes_stops_and_duplicates(
        grants in [1..2000u64, 1..2000u64], runs in runs(), mishaps in mishaps(),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(play(grants, runs, mishaps));
    }
}

#[tokio::test]
async fn the_allowance_covers_stopped_runs_up_to_its_limit_and_returns_the_next_day() {
    const DAY: u64 = 24 * 60 * 60 * 1000;
    let ports = crate::ports().await;
    let store = ports.storage.store.clone();
    let ledger = Ledger::new(store.clone(), TERMS);
    ledger.grant("first", &Grant { id: "welcome".into(), micros: 5000, at: 0 }).await.unwrap();
    let runs = [
        (DAY, Status::Cancelled, 0),
        (DAY, Status::Failed, 0),
        (DAY, Status::Rejected, 150),
        (DAY, Status::Cancelled, 200),
        (2 * DAY, Status::Cancelled, 0),
    ];
    for (run, (at, status, expected)) in runs.into_iter().enumerate() {
        let payer = payer("first", run, at);
        let books = ledger.books(&payer.user, payer.at).await.unwrap();
        assert!(store.commit(ledger.reserve(books, &payer, 1, CEILING).unwrap().writes).await.unwrap());
        let settlement = ledger.settle(&payer, bill(status, 200)).await.unwrap();
        assert_eq!(settlement.micros, expected, "run {run}");
        assert!(store.commit(settlement.writes).await.unwrap());
    }
}
