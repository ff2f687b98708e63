//! The throwaway database of a check, which starts while the build runs.

use std::{
    net::SocketAddr,
    time::{Duration, SystemTime},
};

use futures::FutureExt;
use shopwright_protocol::{Check, CheckName, Error, Migration, Result, Tree};
use tokio::{sync::oneshot, task::JoinSet};

use super::Spares;
use crate::{Candidate, backend::Throwaway, layout::Layout, sandbox::Destination, workspace::Machine};

/// Well inside the hour that the admin's session lasts.
const MAX_AGE: Duration = Duration::from_mins(30);
const BROKEN_BY_THE_CHANGE: &str = "database_broken";
/// Supabase has extensions that our PostgreSQL lacks, or keeps for its superuser.
const MISSING_EXTENSION: [&str; 2] = ["\" is not available", "permission denied to create extension"];
const MAX_QUERY_ERRORS: usize = 10;

/// Dropping it stops the database, however far it has come.
pub(crate) struct Database {
    starting: JoinSet<Result<Ready>>,
    started: Option<Ready>,
    pub(crate) destination: Destination,
}

pub(super) struct Ready {
    throwaway: Throwaway,
    pub(super) admin_cookie: Option<String>,
    recipe: Vec<u8>,
    /// By the wall clock, which alone goes on while a Lambda is frozen or a laptop sleeps.
    made: SystemTime,
}

impl Database {
    /// `None` for a project that does not use Supabase.
    pub(crate) fn start(
        machine: &Machine,
        spares: &Spares,
        candidate: &Candidate,
        layout: &Layout,
    ) -> Option<Self> {
        let has_migrations = candidate.tree.under(Migration::FOLDER).next().is_some();
        let clients = ["@supabase/supabase-js", "@supabase/ssr"];
        if !has_migrations
            && !layout.packages().any(|package| clients.iter().any(|name| package.depends_on(name)))
        {
            return None;
        }
        let (announce, address) = oneshot::channel::<SocketAddr>();
        let (machine, candidate, spare) =
            (machine.clone(), candidate.clone(), spares.take(&candidate.project));
        let mut starting = JoinSet::new();
        starting.spawn(async move {
            if !has_migrations {
                let why = format!(
                    "The project uses Supabase, but has no {} to make a database from.",
                    Migration::FOLDER
                );
                return Err(Error::invalid("no_migrations", why));
            }
            let ready = match Ready::for_tree(&machine, &candidate.tree, spare).await {
                Ok(ready) => ready,
                Err(error) => return Err(blame(&machine, &candidate, error).await),
            };
            announce.send(ready.throwaway.address()).ok();
            Ok(ready)
        });
        Some(Self {
            starting,
            started: None,
            destination: Destination::once_started(address.map(Result::ok)),
        })
    }

    /// Keeps it for the project's next check, if it has started.
    pub(crate) fn hand_to(mut self, spares: &Spares, project: &str) {
        if let Some(ready) = self.started.or_else(|| self.starting.try_join_next()?.ok()?.ok()) {
            spares.keep(project, ready);
        }
    }

    /// The error is the render check's result: red if this change broke the database, and else skipped.
    pub(super) async fn ready(&mut self) -> Result<&Ready, Check> {
        let error = match self.starting.join_next().await {
            Some(Ok(Ok(ready))) => return Ok(self.started.insert(ready)),
            Some(Ok(Err(error))) => error,
            _ => Error::internal("The database did not start."),
        };
        if error.code == BROKEN_BY_THE_CHANGE {
            return Err(Check::finished(CheckName::Render, Duration::ZERO, vec![error.message]));
        }
        Err(Check::skipped(CheckName::Render, format_args!("No database could be made. {}", error.message)))
    }
}

/// Gives `error` the code [`BROKEN_BY_THE_CHANGE`], unless the files that were there before fail in the same way.
async fn blame(machine: &Machine, Candidate { tree, changed, .. }: &Candidate, error: Error) -> Error {
    let is_ours = MISSING_EXTENSION.iter().any(|sign| error.message.contains(sign));
    if error.code != "migration_failed" || is_ours {
        return error;
    }
    // Files run in the order of their names, with the seed last, and any earlier one can break a later.
    let failed = error.message.split(": ").next().unwrap_or_default();
    let earlier = Vec::from_iter(
        changed.iter().filter(|path| path.starts_with(Migration::FOLDER) && ***path < *failed),
    );
    let fails_without_them = async || {
        let mut before = tree.clone();
        earlier.iter().for_each(|path| before.remove(path));
        let started = Throwaway::start(&machine.toolchain, &machine.sandbox, &before).await;
        started.is_err_and(|again| again == error)
    };
    let is_broken = changed.iter().any(|path| path == failed)
        || earlier.iter().any(|path| !tree.contains(path))
        || (!earlier.is_empty() && !fails_without_them().await);
    if is_broken { Error::invalid(BROKEN_BY_THE_CHANGE, error.message) } else { error }
}

impl Ready {
    /// A spare serves only if it cannot be told from a new one: made from the same files, and never written to.
    async fn for_tree(machine: &Machine, tree: &Tree, spare: Option<Self>) -> Result<Self> {
        let recipe = Throwaway::recipe(tree);
        if let Some(mut spare) = spare
            && spare.recipe == recipe
            && spare.made.elapsed().is_ok_and(|age| age < MAX_AGE)
            && spare.throwaway.mark().await.unwrap_or(false)
        {
            return Ok(spare);
        }
        let mut throwaway = Throwaway::start(&machine.toolchain, &machine.sandbox, tree).await?;
        let admin_cookie = throwaway.admin_cookie().await?;
        throwaway.mark().await?;
        Ok(Self { throwaway, admin_cookie, recipe, made: SystemTime::now() })
    }

    pub(super) async fn failed_queries(&self) -> Vec<String> {
        let mut errors = self.throwaway.query_errors().await;
        errors.sort();
        errors
            .iter()
            .take(MAX_QUERY_ERRORS)
            .map(|error| format!("A query failed while the pages loaded: {error}"))
            .collect()
    }
}
