//! Storing a run: its first entry, its place in the thread and its reservation, all in one commit.

use std::{sync::Arc, time::Duration};

use shopwright_engine::{Admission, Entry, Task, ending_at_admission, history, least_ceiling, prompt};
use shopwright_protocol::{Error, Receipt, Result, Tree};
use shopwright_storage::{Expect, Write};
use tokio::sync::OnceCell;

use super::services::Head;
use crate::{
    App, driver,
    ledger::Payer,
    records::{journal::Journal, lease::Lease, line, project, signals::Signals, thread::Thread},
    watchdog,
};

/// The repository's map, the preferences, the goal and the shop's details, generously.
const CONTEXT_BYTES: usize = 12_000;

/// Stores the run and starts to drive it, unless it exists already. `alongside` goes in the same commit.
pub(crate) async fn start(app: &Arc<App>, admission: Admission, alongside: Vec<Write>) -> Result<String> {
    start_at(app, admission, alongside, None).await
}

pub(super) async fn start_at(
    app: &Arc<App>,
    mut admission: Admission,
    alongside: Vec<Write>,
    mut head: Option<Head>,
) -> Result<String> {
    let (run, most, least) = (admission.run.clone(), admission.limits.ceiling_micros, least(app, &admission));
    let watched = OnceCell::new();
    loop {
        // The watchdog goes before the commit, so that no crash can leave a run that nothing watches.
        let watching = watched.get_or_try_init(|| watchdog::post(app, &run));
        let reserving = async {
            let Some(payer) = admission.model().map(|_| Payer::of(&admission)) else { return Ok(None) };
            app.ledger().reserve(&payer, least, most).await.map(Some)
        };
        let ((), reservation, place) = tokio::try_join!(watching, reserving, place(app, &admission, None))?;
        let (lease, take_lease) = Lease::propose(app, Signals(&run).driver_lease(), Expect::Anything);
        let mut writes = vec![take_lease];
        if let Some(reservation) = reservation {
            admission.limits.ceiling_micros = reservation.micros;
            writes.extend(reservation.writes);
        }
        // A writer may rely on the head only if it takes the project while that is still as it was then.
        let base = head.take().and_then(|Head { base, idle }| {
            if admission.mode.writes() {
                writes.push(line::take(&admission.project, &run, idle?));
            }
            Some(base)
        });
        match store(app, &admission, place, writes, &alongside).await? {
            Stored::Now(entries) => app.spawn(driver::drive(app.clone(), lease, entries, base)?),
            Stored::Before => {}
            Stored::Outdated => continue,
        }
        return Ok(run);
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
    loop {
        let mut place = place(app, &admission, Some(&ending.receipt)).await?;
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

async fn place(app: &App, admission: &Admission, receipt: Option<&Receipt>) -> Result<Place> {
    const LONG: &str =
        "This thread is long, and the model sees only its latest messages. Consider starting a new one.";
    let Some(thread) = Thread::of(admission)? else { return Ok(Place::default()) };
    let (summary, count_it) = thread.count(app.store(), admission).await?;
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
    for (number, entry) in entries.iter().enumerate() {
        writes.push(journal.write(&admission.project, number, entry).await?);
    }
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
        tools.iter().map(|tool| tool.description.len() + tool.parameters.to_string().len()).sum();
    let bytes = system.len() + tools + CONTEXT_BYTES + history::MAX_CHARACTERS + text.len();
    least_ceiling(model.price, bytes, images.len())
}
