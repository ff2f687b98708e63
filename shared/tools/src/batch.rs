//! Running a turn's calls: reads overlap, and writes apply in the order given.

use std::time::{Duration, Instant};

use futures::future::try_join_all;
use shopwright_engine::Outcome;
use shopwright_protocol::{ErrorKind, Result, ToolCall, text};

use crate::{Access, Workbench, database, find, guard};

/// Quick calls share one journal entry. Past this, what is done is saved and shown before the rest runs.
const WORTH_SAVING: Duration = Duration::from_millis(200);
/// Even with no budget left, a result has room to say what happened.
const LEAST_ROOM: usize = 2000;

/// The outcomes of at least the first of these calls, in order.
pub async fn run_calls(mut bench: Workbench<'_>, calls: &[ToolCall]) -> Result<Vec<Outcome>> {
    let (started, mode) = (Instant::now(), bench.mode);
    let reads = |call: &ToolCall| find(&call.name, mode).is_ok_and(|tool| tool.access == Access::Read);
    let mut outcomes: Vec<Outcome> = Vec::new();
    for group in calls.chunk_by(|first, second| reads(first) && reads(second)) {
        bench.room = bench.room.max(LEAST_ROOM);
        let attempts = try_join_all(group.iter().map(|call| run(&bench, call))).await?;
        for (position, (call, mut outcome)) in group.iter().zip(attempts).enumerate() {
            bench.room = bench.room.max(LEAST_ROOM);
            // The overlapping reads all started from the same workbench. One that no longer fits, or that
            // read the same file as another, knows best how to go on from what is there now.
            let overlaps =
                |earlier: &Outcome| earlier.seen.keys().any(|path| outcome.seen.contains_key(path));
            if position > 0
                && (outcome.text.len() > bench.room || outcomes.iter().rev().take(position).any(overlaps))
            {
                outcome = run(&bench, call).await?;
            }
            cut(&mut outcome.text, bench.room);
            bench.absorb(&outcome);
            outcomes.push(outcome);
        }
        if started.elapsed() > WORTH_SAVING || outcomes.iter().any(|outcome| outcome.card.is_some()) {
            break;
        }
    }
    Ok(outcomes)
}

async fn run(bench: &Workbench<'_>, call: &ToolCall) -> Result<Outcome> {
    let attempt = async {
        let outcome = (find(&call.name, bench.mode)?.run)(&call.arguments, bench).await?;
        database::rehearse(bench, guard::admit(bench, outcome)?).await
    };
    match attempt.await {
        Err(error) if error.kind != ErrorKind::Internal => Ok(error.into()),
        result => result,
    }
}

fn cut(result: &mut String, room: usize) {
    if result.len() > room {
        result.truncate(text::head(result, room).len());
        result.push_str(
            "\n[Cut here to fit this message's token budget. Ask for less, or go on in a new message.]",
        );
    }
}
