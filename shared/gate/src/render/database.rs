//! The throwaway database of a check, which starts while the build runs, and the site's way to it.

use std::{
    net::SocketAddr,
    time::{Duration, SystemTime},
};

use futures::FutureExt;
use shopwright_protocol::{Check, CheckName, Error, Migration, Result, Tree};
use tokio::{sync::oneshot, task::JoinSet};

use super::{SITE_PORT, Spares};
use crate::{
    Candidate, Job,
    backend::{PUBLISHABLE_KEY, SECRET_KEY, Throwaway},
    layout::Layout,
    sandbox::Destination,
    workspace::Machine,
};

/// Where the site finds Supabase during a check, wherever it really listens.
const SUPABASE_PORT: u16 = 54321;
/// Builds for checks are thrown away, so their key guards nothing. A new one each time would spoil the cache.
const ACTIONS_KEY: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
/// Well inside the hour that the admin's session lasts.
const MAX_AGE: Duration = Duration::from_mins(30);
const MAX_QUERY_ERRORS: usize = 10;

/// What a build and its server are told, and the one server that they may reach.
pub(crate) struct Variables {
    pub(crate) values: Vec<(String, String)>,
    pub(crate) backend: Option<(u16, Destination)>,
}

impl Variables {
    /// Always the same values, since they are compiled into the build.
    pub(crate) fn for_checks(database: Option<&Database>) -> Self {
        let (supabase, site) =
            (format!("http://127.0.0.1:{SUPABASE_PORT}"), format!("http://127.0.0.1:{SITE_PORT}"));
        let values = [
            ("NEXT_PUBLIC_SUPABASE_URL", supabase.as_str()),
            ("SUPABASE_URL", &supabase),
            ("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY", PUBLISHABLE_KEY),
            ("NEXT_PUBLIC_SUPABASE_ANON_KEY", PUBLISHABLE_KEY),
            ("SUPABASE_SECRET_KEY", SECRET_KEY),
            ("SUPABASE_SERVICE_ROLE_KEY", SECRET_KEY),
            ("NEXT_PUBLIC_SITE_URL", &site),
            ("NEXT_SERVER_ACTIONS_ENCRYPTION_KEY", ACTIONS_KEY),
            ("SHOP_MODE", "preview"),
        ];
        let destination =
            database.map_or_else(|| Destination::once_started(async { None }), |it| it.destination.clone());
        Self {
            values: values.map(|(name, value)| (name.into(), value.into())).into(),
            backend: Some((SUPABASE_PORT, destination)),
        }
    }

    pub(crate) fn give_to(&self, job: Job) -> Job {
        let job = job.envs(self.values.iter().cloned());
        self.backend.iter().cloned().fold(job, |job, (port, destination)| job.reach(port, destination))
    }
}

/// Dropping it stops the database, however far it has come.
pub(crate) struct Database {
    starting: JoinSet<Result<Ready>>,
    started: Option<Ready>,
    destination: Destination,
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
        let (machine, tree, spare) =
            (machine.clone(), candidate.tree.clone(), spares.take(&candidate.project));
        let mut starting = JoinSet::new();
        starting.spawn(async move {
            if !has_migrations {
                let why = format!(
                    "The project uses Supabase, but has no {} to make a database from.",
                    Migration::FOLDER
                );
                return Err(Error::invalid("no_migrations", why));
            }
            let ready = Ready::for_tree(&machine, &tree, spare).await?;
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
    pub(super) async fn ready(&mut self, changed: &[String]) -> Result<&Ready, Check> {
        let error = match self.starting.join_next().await {
            Some(Ok(Ok(ready))) => return Ok(self.started.insert(ready)),
            Some(Ok(Err(error))) => error,
            _ => Error::internal("The database did not start."),
        };
        // Files run in the order of their names, with the seed last, and any earlier one can break a later.
        let failed_file = error.message.split(": ").next().unwrap_or_default();
        let is_suspect = |path: &String| {
            path == failed_file || (path.starts_with(Migration::FOLDER) && path.as_str() < failed_file)
        };
        if error.code == "migration_failed" && changed.iter().any(is_suspect) {
            return Err(Check::finished(CheckName::Render, Duration::ZERO, vec![error.message]));
        }
        Err(Check::skipped(CheckName::Render, format_args!("No database could be made. {}", error.message)))
    }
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
