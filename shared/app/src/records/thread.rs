//! One user's conversation about one project.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shopwright_engine::{Admission, Seen, SeenFiles, State, Task, history};
use shopwright_protocol::{Error, Message, Receipt, Result, Status, text};
use shopwright_storage::{Key, Range, Store, Write};

const MAX_ID_BYTES: usize = 128;
/// What is kept here of a request or an answer. The whole of each is in its run's journal.
const MAX_TEXT_BYTES: usize = 60_000;
/// What the model has read is forgotten after this long with no message.
const WORKING_CONTEXT_LAPSES: Duration = Duration::from_secs(24 * 3600);
const MAX_SEEN_FILES: usize = 300;

pub(crate) struct Thread {
    pub(crate) partition: String,
}

/// A message and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(crate) run: String,
    pub(crate) request: String,
    pub(crate) answer: String,
    pub(crate) status: Status,
}

impl Thread {
    pub(crate) fn new(project: &str, user: &str, id: &str) -> Result<Self> {
        if id.is_empty() || id.len() > MAX_ID_BYTES || id.contains(char::is_control) {
            return Err(Error::invalid("bad_thread", "That cannot be a thread's id.")
                .hint(format_args!("Use any text of 1 to {MAX_ID_BYTES} bytes.")));
        }
        Ok(Self { partition: format!("thread#{project}#{user}#{id}") })
    }

    pub(crate) fn of(admission: &Admission) -> Result<Option<Self>> {
        admission.thread.as_ref().map(|id| Self::new(&admission.project, &admission.user, id)).transpose()
    }

    /// The write that puts a run in the thread: at admission with no receipt, and again with it.
    pub(crate) fn record(&self, admission: &Admission, receipt: Option<&Receipt>) -> Write {
        let request = match &admission.task {
            Task::Message { text, .. } => text,
            Task::Tool(call) => &call.name,
        };
        let exchange = Exchange {
            run: admission.run.clone(),
            request: text::tail(request, MAX_TEXT_BYTES).into(),
            answer: receipt.map_or("", |receipt| text::tail(&receipt.text, MAX_TEXT_BYTES)).into(),
            status: receipt.map_or(Status::Running, |receipt| receipt.status),
        };
        Write::put(
            Key::new(&self.partition, format!("exchange#{:015}#{}", admission.at, admission.run)),
            &exchange,
        )
    }

    /// Newest first.
    pub(crate) async fn latest(&self, store: &dyn Store, limit: usize) -> Result<Vec<Exchange>> {
        store.list(Range::prefix(&self.partition, "exchange#").reversed().limit(limit)).await
    }

    pub(crate) async fn active_run(&self, store: &dyn Store) -> Result<Option<String>> {
        let latest = self.latest(store, history::MAX_MESSAGES).await?;
        Ok(latest
            .into_iter()
            .find(|exchange| exchange.status == Status::Running)
            .map(|exchange| exchange.run))
    }

    pub(crate) async fn history(&self, store: &dyn Store) -> Result<Vec<Message>> {
        let latest = self.latest(store, history::MAX_MESSAGES).await?;
        let finished =
            latest.iter().filter(|exchange| !matches!(exchange.status, Status::Running | Status::Refused));
        Ok(history::window(finished.map(|exchange| (exchange.request.as_str(), exchange.answer.as_str()))))
    }

    fn seen_key(&self) -> Key {
        Key::new(&self.partition, "seen")
    }

    pub(crate) async fn seen(&self, store: &dyn Store) -> Result<SeenFiles> {
        Ok(store.read(&self.seen_key()).await?.unwrap_or_default())
    }

    /// Later runs may edit what this one read, but not overwrite it: they have none of its lines.
    pub(crate) fn remember(&self, state: &State) -> Option<Write> {
        state.brief.as_ref()?;
        let mut seen: Vec<_> = state.seen.iter().collect();
        seen.sort_by_key(|(_, seen)| seen.lines == 0);
        let unread =
            |(path, seen): (&String, &Seen)| (path.clone(), Seen { sha: seen.sha.clone(), lines: 0 });
        let kept: SeenFiles = seen.into_iter().take(MAX_SEEN_FILES).map(unread).collect();
        Some(Write::put(self.seen_key(), &kept).expires_in(WORKING_CONTEXT_LAPSES))
    }
}
