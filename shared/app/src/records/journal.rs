//! A run's journal in the store. An append is conditional on its number, so a stale driver cannot write.

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::value::RawValue;
use shopwright_engine::{Admission, Entry, State};
use shopwright_protocol::{Error, Receipt, Result};
use shopwright_storage::{Expect, Key, Range, Storage, Watch, Write};

use super::{
    project::Project,
    stowed::{Stowed, to_json},
};
use crate::App;

const PARALLEL_READS: usize = 16;
const OPENING_BYTES: usize = 64 * 1024;
const MAX_ID_BYTES: usize = 64;

#[derive(Clone)]
pub(crate) struct Journal {
    storage: Storage,
    run: String,
}

impl Journal {
    pub(crate) fn of(storage: &Storage, run: &str) -> Self {
        Self { storage: storage.clone(), run: run.to_owned() }
    }

    /// The one place that decides whether a user may reach a run: they began it, and can still reach its project.
    pub(crate) async fn for_user(app: &App, user: &str, run: &str) -> Result<Self> {
        if run.len() > MAX_ID_BYTES || !run.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(no_such_run());
        }
        let journal = Self::of(&app.storage, run);
        let admission = journal.admission().await?;
        if admission.user != user {
            return Err(no_such_run());
        }
        Project::for_user(app, user, &admission.project).await?;
        Ok(journal)
    }

    pub(crate) fn partition(&self) -> String {
        format!("run#{}", self.run)
    }

    fn key(&self, number: usize) -> Key {
        Key::new(self.partition(), format!("{number:08}"))
    }

    pub(crate) fn watch(&self) -> Watch {
        self.storage.store.watch(&self.partition())
    }

    /// The write that makes `entry` the journal's entry `number`, unless it has one already.
    pub(crate) async fn write(&self, project: &str, number: usize, entry: &Entry) -> Result<Write> {
        self.write_json(project, number, to_json(entry)?, 0).await
    }

    /// The writes of a journal's first entries. The first word waits for them, so they are kept out of the
    /// blobs, which would take a trip of their own, even where that is a little dearer.
    pub(crate) async fn open(&self, project: &str, entries: &[Entry]) -> Result<Vec<Write>> {
        let mut writes = Vec::new();
        for (number, entry) in entries.iter().enumerate() {
            writes.push(self.write_json(project, number, to_json(entry)?, OPENING_BYTES).await?);
        }
        Ok(writes)
    }

    async fn write_json(
        &self,
        project: &str,
        number: usize,
        json: Box<RawValue>,
        inline_bytes: usize,
    ) -> Result<Write> {
        let stowed = if json.get().len() <= inline_bytes {
            Stowed::Inline(json)
        } else {
            Stowed::put(&*self.storage.blobs, &format!("projects/{project}/runs/{}", self.run), json).await?
        };
        Ok(Write::put(self.key(number), &stowed).expect(Expect::Absent))
    }

    pub(crate) async fn has(&self, number: usize) -> Result<bool> {
        Ok(self.storage.store.get(&self.key(number)).await?.is_some())
    }

    /// The entries from `number` on.
    pub(crate) async fn read_from(&self, number: usize) -> Result<Vec<Entry>> {
        let all = Range::prefix(self.partition(), "");
        self.read(match number.checked_sub(1) {
            Some(previous) => all.after(self.key(previous).sort),
            None => all,
        })
        .await
    }

    async fn read(&self, range: Range) -> Result<Vec<Entry>> {
        let stowed: Vec<Stowed> = self.storage.store.list(range).await?;
        let blobs = &*self.storage.blobs;
        let entries = stream::iter(stowed).map(|entry| async move { entry.get(blobs).await });
        entries.buffered(PARALLEL_READS).try_collect().await
    }

    pub(crate) async fn admission(&self) -> Result<Admission> {
        match self.read(Range::prefix(self.partition(), "").limit(1)).await?.pop() {
            Some(Entry::Admitted(admission)) => Ok(*admission),
            _ => Err(no_such_run()),
        }
    }

    /// `None` if the run was never admitted, or was deleted with its project.
    pub(crate) async fn last(&self) -> Result<Option<Entry>> {
        Ok(self.read(Range::prefix(self.partition(), "").reversed().limit(1)).await?.pop())
    }

    pub(crate) async fn state(&self) -> Result<State> {
        State::fold(&self.read_from(0).await?).ok_or_else(no_such_run)
    }

    pub(crate) async fn receipt(&self) -> Result<Receipt> {
        match self.last().await? {
            Some(Entry::Finished(ending)) => Ok(ending.receipt),
            _ => Ok(shopwright_engine::receipt(&self.state().await?)),
        }
    }
}

pub(crate) fn no_such_run() -> Error {
    Error::not_found("no_such_run", "You have no run with that id.")
        .hint("A run's id is in the x-run-id header of the response that started it.")
}
