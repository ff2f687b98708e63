//! Storing a run: its first entries, its place in the thread and its reservation, all in one commit.

use std::{sync::Arc, time::Duration};

use futures::future::OptionFuture;
use shopwright_engine::{
    Admission, Brief, Entry, State, Step, Task, ending_at_admission, history, least_ceiling, next, prompt,
};
use shopwright_protocol::{Context, Error, Receipt, Result, Tree};
use shopwright_storage::{Expect, Write};

use crate::{
    App,
    app::now,
    driver,
    ledger::{Books, Payer},
    records::{
        journal::Journal,
        lease::Lease,
        line, project,
        signals::Signals,
        thread::{Memory, Thread},
    },
    watchdog::Watchdog,
};

/// The repository's map, the preferences, the goal and the shop's details, generously.
const CONTEXT_BYTES: usize = 12_000;

/// The records that the commit changes, as they were read.
pub(super) struct Standing {
    pub(super) books: Books,
    memory: Option<Memory>,
    /// Holds for as long as no other run has begun to write. `None` if one was writing already.
    idle: Option<Expect>,
}

impl Standing {
    pub(super) async fn read(
        app: &App,
        user: &str,
        project: &str,
        thread: Option<&Thread>,
        at: u64,
    ) -> Result<Self> {
        let ledger = app.ledger();
        let (books, memory, idle) = tokio::try_join!(
            ledger.books(user, at),
            memory_of(app, thread),
            line::idle(app.store(), project)
        )?;
        Ok(Self { books, memory, idle })
    }

    pub(super) fn memory(&self) -> Result<&Memory> {
        self.memory.as_ref().context("a message has no thread")
    }
}

async fn memory_of(app: &App, thread: Option<&Thread>) -> Result<Option<Memory>> {
    OptionFuture::from(thread.map(|thread| thread.memory(app.store()))).await.transpose()
}

/// What a message's admission has done already.
#[derive(Default)]
pub(super) struct HeadStart {
    pub(super) watchdog: Watchdog,
    pub(super) standing: Option<Standing>,
    /// Of a head that was asked for after `standing` was read.
    pub(super) brief: Option<Brief>,
}

/// Stores the run and starts to drive it, unless it exists already. `alongside` goes in the same commit.
pub(crate) async fn start(app: &Arc<App>, admission: Admission, alongside: Vec<Write>) -> Result<String> {
    start_with(app, admission, alongside, HeadStart::default()).await
}

pub(super) async fn start_with(
    app: &Arc<App>,
    mut admission: Admission,
    alongside: Vec<Write>,
    HeadStart { mut watchdog, mut standing, brief }: HeadStart,
) -> Result<String> {
    let (run, most, least) = (admission.run.clone(), admission.limits.ceiling_micros, least(app, &admission));
    let thread = Thread::of(&admission)?;
    let idle_when_briefed = standing.as_ref().and_then(|standing| standing.idle);
    loop {
        let reading = async {
            let Admission { user, project, at, .. } = &admission;
            match standing.take() {
                Some(standing) => Ok(standing),
                None => Standing::read(app, user, project, thread.as_ref(), *at).await,
            }
        };
        let (Standing { books, memory, idle }, ()) = tokio::try_join!(reading, watchdog.post(app, &run))?;
        let (lease, take_lease) = Lease::propose(app, Signals(&run).driver_lease(), Expect::Anything);
        let mut writes = vec![take_lease];
        if admission.model().is_some() {
            let reservation = app.ledger().reserve(books, &Payer::of(&admission), least, most)?;
            admission.limits.ceiling_micros = reservation.micros;
            writes.extend(reservation.writes);
        }
        let mut place = place(app, &admission, thread.as_ref().zip(memory), None)?;
        // A writer may rely on its brief only if it takes the project while that is still as it was then.
        let turn = idle.filter(|_| admission.mode.writes());
        writes.extend(turn.map(|idle| line::take(&admission.project, &run, idle)));
        let is_current = !admission.mode.writes() || (idle.is_some() && idle == idle_when_briefed);
        if let Some(brief) = brief.as_ref().filter(|_| is_current) {
            place.entries.extend(first_steps(&admission, brief));
        }
        match store(app, &admission, place, writes, &alongside).await? {
            Stored::Now(entries) => app.spawn(driver::drive(app.clone(), lease, entries)?),
            Stored::Before => {}
            Stored::Outdated => continue,
        }
        return Ok(run);
    }
}

/// What the driver would journal before its first call, each with a trip of its own.
fn first_steps(admission: &Admission, brief: &Brief) -> Vec<Entry> {
    let (mut state, briefed) = (State::new(admission.clone()), Entry::Briefed(Box::new(brief.clone())));
    state.apply(&briefed);
    match next(&state, now()) {
        Some(Step::CallModel { max_output, .. }) => vec![briefed, Entry::Asked { max_output }],
        _ => vec![briefed],
    }
}

/// Stores a run that is over at once, with this answer or this refusal. It needs no driver and costs nothing.
pub(crate) async fn answer(
    app: &App,
    admission: Admission,
    answer: Result<String>,
    alongside: Vec<Write>,
) -> Result<String> {
    let ending = ending_at_admission(&admission, answer);
    let thread = Thread::of(&admission)?;
    loop {
        let memory = memory_of(app, thread.as_ref()).await?;
        let mut place = place(app, &admission, thread.as_ref().zip(memory), Some(&ending.receipt))?;
        place.entries.push(Entry::Finished(Box::new(ending.clone())));
        if !matches!(store(app, &admission, place, Vec::new(), &alongside).await?, Stored::Outdated) {
            return Ok(admission.run);
        }
    }
}

enum Stored {
    Now(Vec<Entry>),
    Before,
    /// Another run changed the thread, the line or the books first.
    Outdated,
}

/// A run's place in its thread, and the entries that follow its admission.
#[derive(Default)]
struct Place {
    writes: Vec<Write>,
    entries: Vec<Entry>,
}

fn place(
    app: &App,
    admission: &Admission,
    thread: Option<(&Thread, Memory)>,
    receipt: Option<&Receipt>,
) -> Result<Place> {
    const LONG: &str =
        "This thread is long, and the model sees only its latest messages. Consider starting a new one.";
    let Some((thread, memory)) = thread else { return Ok(Place::default()) };
    let (summary, count_it) = thread.count(memory, admission)?;
    let is_long = summary.messages > app.settings.conversation.long_thread;
    Ok(Place {
        writes: vec![count_it, thread.record(admission, receipt)],
        entries: Vec::from_iter(is_long.then(|| Entry::Notice(LONG.into()))),
    })
}

async fn store(
    app: &App,
    admission: &Admission,
    place: Place,
    mut writes: Vec<Write>,
    alongside: &[Write],
) -> Result<Stored> {
    let mut entries = vec![Entry::Admitted(Box::new(admission.clone()))];
    entries.extend(place.entries);
    writes.extend(place.writes);
    let journal = Journal::of(&app.storage, &admission.run);
    writes.extend(journal.open(&admission.project, &entries).await?);
    writes.push(project::index_run(admission));
    writes.extend_from_slice(alongside);

    if app.store().commit(writes).await? {
        return Ok(Stored::Now(entries));
    }
    if journal.has(0).await? {
        return Ok(Stored::Before);
    }
    for write in alongside.iter().filter(|write| write.expected != Expect::Anything) {
        let current =
            app.store().get(&write.key).await?.map_or(Expect::Absent, |item| Expect::Version(item.version));
        if current != write.expected {
            return Err(Error::conflict(
                "outdated",
                "That has just been answered or changed from elsewhere.",
            )
            .hint("Reload the conversation to see how."));
        }
    }
    tokio::time::sleep(Duration::from_millis(rand::random_range(0..20))).await;
    Ok(Stored::Outdated)
}

/// What the run's first call may cost, before its context is known.
fn least(app: &App, admission: &Admission) -> u64 {
    let Task::Message { text, images, model, .. } = &admission.task else { return 0 };
    if !app.ledger().can_refuse() {
        return 0;
    }
    let tools = shopwright_tools::specs(admission.mode);
    let system = prompt::system(admission.mode, &tools, &prompt::Context::default(), &Tree::default());
    let tools: usize =
        tools.iter().map(|tool| tool.description.len() + tool.parameters.json().get().len()).sum();
    let bytes = system.len() + tools + CONTEXT_BYTES + history::MAX_CHARACTERS + text.len();
    least_ceiling(model.price, bytes, images.len())
}
