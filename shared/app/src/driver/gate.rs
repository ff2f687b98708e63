//! The steps after the turns: verifying the draft, and shipping it.

use shopwright_engine::{Entry, State, Task};
use shopwright_protocol::{ChangeSet, Check, CheckName, Result};

use super::{Driver, Interruption, Stepped, scribe::Yields};
use crate::{
    database::approval,
    jobs::{Job, Ticket, ship::Ship, verify::Verify},
    records::signals::Signals,
    versions::{RUN_TRAILER, UNDO_TRAILER},
};

const SUBJECT_CHARACTERS: usize = 72;

pub(super) fn verification(state: &State, draft: &ChangeSet) -> Result<Ticket<Verify>> {
    let (base, has_actions) = (state.base.commit.clone(), !draft.actions.is_empty());
    Ticket::new(&state.admission, &Verify { base, files: draft.files.clone(), has_actions })
}

impl Driver {
    pub(super) async fn verify(&mut self) -> Stepped<Entry> {
        if self.state.draft.files.is_empty() {
            return Ok(Entry::Judged(
                CheckName::ALL.map(|name| Check::skipped(name, "No file changed.")).into(),
            ));
        }
        let ticket =
            self.early_check.take().map_or_else(|| verification(&self.state, &self.state.draft), Ok)?;
        Ok(Entry::Judged(self.wait_for(&ticket).await?))
    }

    /// The last moment at which Stop counts.
    pub(super) async fn begin_shipping(&self) -> Stepped<Entry> {
        let stopped = Signals(&self.state.admission.run).stop_requested(self.app.store()).await?;
        if stopped { Err(Interruption::Stop) } else { Ok(Entry::ShippingBegan) }
    }

    pub(super) async fn ship(&mut self, may_replay: bool) -> Stepped<Entry> {
        let State { admission, base, draft, .. } = &self.state;
        let ship = Ship {
            base: base.clone(),
            changes: draft.clone(),
            message: commit_message(&self.state),
            unix_time: (admission.at / 1000) as i64,
            may_replay,
            approval: approval::held_by(&self.app, admission).await?,
        };
        Ok(Entry::Shipped(self.wait_for(&Ticket::new(admission, &ship)?).await?))
    }

    /// Losing sight of a job is no reason to fail the run: the job may still push.
    pub(super) async fn wait_for<J: Job>(&mut self, ticket: &Ticket<J>) -> Stepped<J::Output> {
        let yields = Yields { to_stop: self.state.can_be_stopped(), ..Yields::WAIT };
        let waiting = self.scribe.attend(yields, |voice| {
            ticket.result(&self.app, move |check| voice.report(Entry::Checked(check)))
        });
        Ok(waiting.await?.map_err(Interruption::Retreat)??)
    }
}

/// The subject is what the owner asked for.
fn commit_message(state: &State) -> String {
    let State { admission, draft, undoing, .. } = state;
    let request = match (&admission.task, undoing.last(), draft.files.keys().collect::<Vec<_>>().as_slice()) {
        _ if state.is_fixing_a_scan() => "Mend what the scan found".into(),
        (Task::Message { text, .. } | Task::Unasked { text, .. }, ..) => text.clone(),
        (Task::Tool(_), Some(undo), _) => undo.subject.clone(),
        (Task::Tool(_), None, [only]) => format!("Change {only}"),
        (Task::Tool(call), ..) => format!("Run {}", call.name),
    };
    let words: Vec<&str> = request
        .trim()
        .split("\n\n")
        .take(1)
        .flat_map(|paragraph| paragraph.split(|c: char| c.is_whitespace() || c.is_control()))
        .filter(|w| !w.is_empty())
        .collect();
    let mut subject = words.join(" ");
    if subject.chars().count() > SUBJECT_CHARACTERS {
        subject = subject.chars().take(SUBJECT_CHARACTERS - 1).chain(['…']).collect();
    }
    let undone = undoing.iter().flat_map(|undo| &undo.commits);
    let undone: String = undone.map(|commit| format!("{UNDO_TRAILER}{commit}\n")).collect();
    let marker = if state.commit_may_publish() { "" } else { "[skip netlify]\n\n" };
    format!("{subject}\n\n{marker}{undone}{RUN_TRAILER}{}\n", admission.run)
}
