//! The ports and the in-process state that every entry point shares.

use std::{panic::AssertUnwindSafe, path::PathBuf, sync::Arc};

use futures::FutureExt;
use secrecy::SecretString;
use sha2::{Digest, Sha256};
use shopwright_gate::{Builder, LocalBuilder, backend::Embedded};
use shopwright_models::Models;
use shopwright_protocol::{Error, Result};
use shopwright_services::fetch::Fetcher;
use shopwright_storage::{Storage, Store};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Settings,
    accounts::{Holders, Oidc},
    feed::Feeds,
    github,
    hosting::embedded::Sites,
    ledger::Ledger,
    reach,
    repository::Trees,
};

/// What an [`App`] is made from.
pub struct Parts {
    pub storage: Storage,
    /// Without a model, everything that needs none still works, and the rest answers with this error.
    pub models: Result<Models>,
    pub builder: Arc<dyn Builder>,
    pub settings: Settings,
    /// A folder for git mirrors. They are only a cache, and only jobs use them.
    pub mirrors: PathBuf,
    /// `None` on AWS.
    pub local: Option<Local>,
}

/// What only the local process has.
pub struct Local {
    /// Where a project that names no remote gets its bare repository.
    pub repositories: PathBuf,
    /// For the projects that have no Supabase.
    pub databases: Arc<Embedded>,
    /// Runs the sites that this machine hosts.
    pub builder: Arc<LocalBuilder>,
    pub owner_key: SecretString,
}

impl Local {
    pub(crate) fn repository(&self, project: &str) -> PathBuf {
        self.repositories.join(format!("{project}.git"))
    }
}

pub struct App {
    pub(crate) storage: Storage,
    pub(crate) models: Result<Models>,
    pub(crate) builder: Arc<dyn Builder>,
    pub(crate) settings: Settings,
    pub(crate) mirrors: PathBuf,
    pub(crate) local: Option<Local>,
    /// Tells this process's leases from those of any other.
    pub(crate) process: String,
    pub(crate) feeds: Feeds,
    pub(crate) trees: Trees,
    pub(crate) sites: Sites,
    pub(crate) oidc: Option<Oidc>,
    pub(crate) holders: Holders,
    pub(crate) github_tokens: github::Tokens,
    /// For addresses that a model or a file names.
    pub(crate) fetcher: Fetcher,
    tasks: TaskTracker,
    halted: CancellationToken,
}

impl App {
    pub fn new(Parts { storage, models, builder, settings, mirrors, local }: Parts) -> Arc<Self> {
        Arc::new_cyclic(|app| Self {
            sites: Sites::new(app.clone()),
            oidc: settings.access.oidc.clone().map(Oidc::new),
            holders: Holders::default(),
            github_tokens: github::Tokens::default(),
            fetcher: reach::fetcher(&settings),
            storage: storage.patient(),
            models,
            builder,
            settings,
            mirrors,
            local,
            process: new_id(),
            feeds: Feeds::default(),
            trees: Trees::default(),
            tasks: TaskTracker::new(),
            halted: CancellationToken::new(),
        })
    }

    pub(crate) fn store(&self) -> &dyn Store {
        &*self.storage.store
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::new(self.storage.store.clone(), self.settings.conversation.terms(self.local.is_none()))
    }

    pub(crate) fn models(&self) -> Result<&Models> {
        self.models.as_ref().map_err(Clone::clone)
    }

    /// All background work starts here, so that [`halt`](Self::halt) reaches it.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.halted.clone().run_until_cancelled_owned(Box::pin(task)));
    }

    /// Waits until this process drives no run.
    pub async fn idle(&self) {
        self.feeds.drained().await;
    }

    /// Drops all work wherever it is, and with it every child process. This is no worse than a crash:
    /// the next process to open the store carries on.
    pub async fn halt(&self) {
        self.halted.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.sites.stop_all();
        if let Some(local) = &self.local {
            local.builder.close().await;
            local.databases.stop_all().await;
        }
    }
}

pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// The same name for the same parts, on any machine.
pub(crate) fn derived_id(parts: &[&str]) -> String {
    let framed =
        |hash: Sha256, part: &&str| hash.chain_update((part.len() as u64).to_le_bytes()).chain_update(part);
    hex::encode(&parts.iter().fold(Sha256::new(), framed).finalize()[..16])
}

pub(crate) fn now() -> u64 {
    shopwright_storage::unix_millis().unsigned_abs()
}

/// A panic would come back at each takeover, so it ends its run like any other fault.
pub(crate) async fn without_panics<T, E: From<Error>>(
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err(Error::internal("Shopwright hit a bug of its own.").into()))
}
