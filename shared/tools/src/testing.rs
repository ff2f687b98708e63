//! A workbench for unit tests, with nothing behind it.

use async_trait::async_trait;
use bytes::Bytes;
use serde_json::Value;
use shopwright_engine::{Outcome, SeenFiles};
use shopwright_protocol::{ChangeSet, Check, Error, FileChanges, Message, Mode, Result, ToolCall, Tree};
use shopwright_services::{
    database::{Api, Database, Report},
    fetch::Fetcher,
};

use crate::{Restoration, Workbench, Workshop, run_calls};

pub(crate) struct Session {
    pub(crate) base: Tree,
    pub(crate) draft: ChangeSet,
    pub(crate) seen: SeenFiles,
    pub(crate) messages: Vec<Message>,
    pub(crate) mode: Mode,
    pub(crate) room: usize,
    pub(crate) direct: bool,
}

impl Session {
    pub(crate) fn on(base: impl Into<Tree>) -> Self {
        let (base, draft, seen) = (base.into().for_model(), ChangeSet::default(), SeenFiles::new());
        Self { base, draft, seen, messages: Vec::new(), mode: Mode::Build, room: 700_000, direct: false }
    }

    pub(crate) fn tree(&self) -> Tree {
        self.base.with(&self.draft.files)
    }

    /// Runs the calls as one turn. A string stands for arguments exactly as a model wrote them.
    pub(crate) async fn turn(&mut self, calls: &[(&str, Value)]) -> Vec<Outcome> {
        let call = |(name, arguments): &(&str, Value)| ToolCall {
            id: String::new(),
            name: (*name).into(),
            arguments: arguments.as_str().map_or_else(|| arguments.to_string(), String::from),
            native: None,
        };
        let calls: Vec<ToolCall> = calls.iter().map(call).collect();
        let mut outcomes: Vec<Outcome> = Vec::new();
        while outcomes.len() < calls.len() {
            let bench = Workbench {
                base: self.base.clone(),
                tree: self.tree(),
                draft: self.draft.clone(),
                seen: self.seen.clone(),
                messages: &self.messages,
                mode: self.mode,
                room: self.room.saturating_sub(outcomes.iter().map(|outcome| outcome.text.len()).sum()),
                direct: self.direct,
                workshop: &Closed,
            };
            for outcome in run_calls(bench, &calls[outcomes.len()..]).await.unwrap() {
                outcome.apply_to(&mut self.draft, &mut self.seen);
                outcomes.push(outcome);
            }
        }
        outcomes
    }

    pub(crate) async fn call(&mut self, name: &str, arguments: Value) -> Outcome {
        self.turn(&[(name, arguments)]).await.remove(0)
    }

    /// The code of the error that the call must end in.
    pub(crate) async fn refusal(&mut self, name: &str, arguments: Value) -> String {
        let outcome = self.call(name, arguments).await;
        assert!(!outcome.changes_the_draft());
        outcome.error.unwrap_or_else(|| panic!("not refused: {}", outcome.text)).code
    }
}

struct Closed;

fn closed<T>() -> Result<T> {
    Err(Error::internal("unit tests have no workshop"))
}

#[async_trait]
impl Workshop for Closed {
    async fn restore(&self, _: &FileChanges, _: Restoration) -> Result<Outcome> {
        closed()
    }

    async fn database(&self) -> Result<Database> {
        closed()
    }

    async fn storage(&self) -> Result<Api> {
        closed()
    }

    async fn rehearse(&self, _: &ChangeSet) -> Result<Report> {
        closed()
    }

    async fn migration_version(&self, _: &Tree) -> Result<String> {
        closed()
    }

    async fn download(&self, _: &str, _: usize) -> Result<Bytes> {
        closed()
    }

    fn fetcher(&self) -> &Fetcher {
        closed().unwrap()
    }

    async fn verify(&self, _: &ChangeSet) -> Result<Vec<Check>> {
        closed()
    }

    async fn remember(&self, _: &str) -> Result<()> {
        closed()
    }

    async fn install(&self, _: &FileChanges, _: Vec<String>, _: bool) -> Result<FileChanges> {
        closed()
    }
}
