//! One user's conversation about one project.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shopwright_engine::{Admission, Seen, SeenFiles, State, Task, history};
use shopwright_protocol::{Card, Error, Message, Receipt, Result, Status, text};
use shopwright_storage::{Expect, Item, Key, Range, Store, Write};

pub(crate) use super::summary::{Kind, Summary};
use super::{project, summary::LastRun};

/// The thread in which a user's schedules run.
pub(crate) const AUTOMATIONS: &str = "automations";
const EXCHANGES: &str = "exchange#";
const MAX_ID_BYTES: usize = 128;
/// What is kept here of a request or an answer. The whole of each is in its run's journal.
const MAX_TEXT_BYTES: usize = 60_000;
const MAX_SEEN_FILES: usize = 300;

pub(crate) struct Thread {
    pub(crate) partition: String,
    id: String,
    /// With its project, so that a user's threads can be listed.
    summary_key: Key,
}

/// What admission needs to know of a thread.
pub(crate) struct Memory {
    pub(crate) summary: Summary,
    pub(crate) last: Option<LastRun>,
    /// The latest run that ended on questions, whatever was said on the side since.
    pub(crate) asker: Option<LastRun>,
    /// Holds until another run is counted in the summary.
    unchanged: Expect,
}

/// A message and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(crate) run: String,
    pub(crate) request: String,
    pub(crate) answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    pub(crate) status: Status,
    /// Admission answered it, so no model has seen it or will.
    unasked: bool,
}

fn summary_key(project: &str, user: &str, id: &str) -> Key {
    Key::new(project::partition(project), format!("thread#{user}#{id}"))
}

/// In JSON a control character takes six bytes, and enough of them would not fit in a record.
fn kept(said: &str) -> String {
    text::tail(said, MAX_TEXT_BYTES).replace(|c: char| c.is_ascii_control() && !"\n\r\t".contains(c), "")
}

impl Thread {
    pub(crate) fn new(project: &str, user: &str, id: &str) -> Result<Self> {
        if id.is_empty() || id.len() > MAX_ID_BYTES || id.contains(char::is_control) {
            return Err(Error::invalid("bad_thread", "That cannot be a thread's id.")
                .hint(format_args!("Use any text of 1 to {MAX_ID_BYTES} bytes.")));
        }
        Ok(Self {
            id: id.into(),
            partition: format!("thread#{project}#{user}#{id}"),
            summary_key: summary_key(project, user, id),
        })
    }

    /// The latest first.
    pub(crate) async fn all_of(store: &dyn Store, project: &str, user: &str) -> Result<Vec<Summary>> {
        let Key { partition, sort } = summary_key(project, user, "");
        let mut threads: Vec<Summary> = store.list(Range::prefix(partition, sort)).await?;
        threads.sort_by_key(|thread| std::cmp::Reverse(thread.updated_at));
        Ok(threads)
    }

    pub(crate) fn of(admission: &Admission) -> Result<Option<Self>> {
        admission.thread.as_ref().map(|id| Self::new(&admission.project, &admission.user, id)).transpose()
    }

    /// The write that puts a run in the thread: at admission with no receipt, and again with it.
    pub(crate) fn record(&self, admission: &Admission, receipt: Option<&Receipt>) -> Write {
        let exchange = Exchange {
            run: admission.run.clone(),
            request: kept(admission.task.text()),
            answer: kept(receipt.map_or("", |receipt| &receipt.text)),
            plan: receipt.and_then(|receipt| match &receipt.card {
                Some(Card::Plan { plan, .. }) => Some(kept(plan)),
                _ => None,
            }),
            status: receipt.map_or(Status::Running, |receipt| receipt.status),
            unasked: matches!(admission.task, Task::Unasked { .. }),
        };
        Write::put(
            Key::new(&self.partition, format!("{EXCHANGES}{:015}#{}", admission.at, admission.run)),
            &exchange,
        )
    }

    /// Newest first.
    pub(crate) async fn latest(&self, store: &dyn Store, limit: usize) -> Result<Vec<Exchange>> {
        Ok(self.page(store, None, limit).await?.0)
    }

    /// Newest first, from below a cursor; and the cursor of the page that may lie below this one.
    pub(crate) async fn page(
        &self,
        store: &dyn Store,
        before: Option<String>,
        limit: usize,
    ) -> Result<(Vec<Exchange>, Option<String>)> {
        let mut range = Range::prefix(&self.partition, EXCHANGES).reversed().limit(limit);
        range.after = before.map(|cursor| format!("{EXCHANGES}{}", cursor.replace('-', "#")));
        let items = store.range(range).await?;
        let oldest = items.get(limit - 1).and_then(|item| item.key.sort.strip_prefix(EXCHANGES));
        Ok((
            items.iter().map(Item::decode).collect::<Result<_>>()?,
            oldest.map(|sort| sort.replace('#', "-")),
        ))
    }

    pub(crate) async fn summary(&self, store: &dyn Store) -> Result<Option<Summary>> {
        store.read(&self.summary_key).await
    }

    /// The summary with this run in it, and the write that stores that unless another run comes first.
    pub(crate) fn count(&self, memory: Memory, admission: &Admission) -> Result<(Summary, Write)> {
        let Memory { mut summary, unchanged, .. } = memory;
        summary.add(admission)?;
        let write = Write::put(self.summary_key.clone(), &summary).expect(unchanged);
        Ok((summary, write))
    }

    pub(crate) async fn memory(&self, store: &dyn Store) -> Result<Memory> {
        let last = self.key("last");
        let ((summary, unchanged), last, asker) =
            tokio::try_join!(store.read_versioned(&self.summary_key), store.read(&last), self.asker(store))?;
        let kind = (self.id == AUTOMATIONS).then_some(Kind::Automations);
        let summary = summary.unwrap_or_else(|| Summary { id: self.id.clone(), kind, ..Summary::default() });
        Ok(Memory { summary, last, asker, unchanged })
    }

    pub(crate) async fn asker(&self, store: &dyn Store) -> Result<Option<LastRun>> {
        store.read(&self.key("asker")).await
    }

    pub(crate) async fn goal(&self, store: &dyn Store) -> Result<Option<String>> {
        store.read(&self.key("goal")).await
    }

    pub(crate) fn set_goal(&self, goal: Option<&str>) -> Write {
        goal.map_or_else(|| Write::delete(self.key("goal")), |goal| Write::put(self.key("goal"), goal))
    }

    pub(crate) async fn active_run(&self, store: &dyn Store) -> Result<Option<String>> {
        let latest = self.latest(store, history::MAX_MESSAGES).await?;
        Ok(latest
            .into_iter()
            .find(|exchange| exchange.status == Status::Running)
            .map(|exchange| exchange.run))
    }

    /// The latest messages, and the latest plan that was proposed among them.
    pub(crate) async fn history(&self, store: &dyn Store) -> Result<(Vec<Message>, Option<String>)> {
        let latest = self.latest(store, history::MAX_MESSAGES).await?;
        let finished =
            latest.iter().filter(|exchange| exchange.status != Status::Running && !exchange.unasked);
        let messages =
            history::window(finished.map(|exchange| (exchange.request.as_str(), exchange.answer.as_str())));
        Ok((messages, latest.into_iter().find_map(|exchange| exchange.plan)))
    }

    fn key(&self, name: &str) -> Key {
        Key::new(&self.partition, name)
    }

    pub(crate) async fn seen(&self, store: &dyn Store) -> Result<SeenFiles> {
        Ok(store.read(&self.key("seen")).await?.unwrap_or_default())
    }

    /// The thread's working context after this run, which lapses if no other follows in time.
    pub(crate) fn remember(
        &self,
        state: &State,
        receipt: &Receipt,
        lapse: Duration,
    ) -> impl Iterator<Item = Write> + use<> {
        let last = LastRun::of(state, receipt);
        let put = |name| Write::put(self.key(name), &last);
        let asks = (!last.asked.is_empty()).then(|| put("asker"));
        let has_answered = asks.is_none() && state.admission.continues.is_some();
        let kept = [self.what_was_read(state), Some(put("last")), asks].into_iter().flatten();
        kept.map(move |write| write.expires_in(lapse))
            .chain(has_answered.then(|| Write::delete(self.key("asker"))))
    }

    /// Later runs may edit what this one read, but not overwrite it: they have none of its lines.
    fn what_was_read(&self, state: &State) -> Option<Write> {
        state.brief.as_ref()?;
        let mut seen: Vec<_> = state.seen.iter().collect();
        seen.sort_by_key(|(_, seen)| seen.lines == 0);
        let unread =
            |(path, seen): (&String, &Seen)| (path.clone(), Seen { sha: seen.sha.clone(), lines: 0 });
        let kept: SeenFiles = seen.into_iter().take(MAX_SEEN_FILES).map(unread).collect();
        Some(Write::put(self.key("seen"), &kept))
    }
}
