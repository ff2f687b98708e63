//! The throwaway database of a check, which starts while the build runs, and the site's way to it.

use std::{net::SocketAddr, time::Duration};

use futures::FutureExt;
use shopwright_protocol::{Check, CheckName, Error, Migration, Result};
use tokio::{sync::oneshot, task::JoinSet};

use super::SITE_PORT;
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
    destination: Destination,
}

pub(super) struct Ready {
    throwaway: Throwaway,
    pub(super) admin_cookie: Option<String>,
}

impl Database {
    /// `None` for a project that does not use Supabase.
    pub(crate) fn start(machine: &Machine, candidate: &Candidate, layout: &Layout) -> Option<Self> {
        let has_migrations = candidate.tree.under(Migration::FOLDER).next().is_some();
        let clients = ["@supabase/supabase-js", "@supabase/ssr"];
        if !has_migrations
            && !layout.packages().any(|package| clients.iter().any(|name| package.depends_on(name)))
        {
            return None;
        }
        let (announce, address) = oneshot::channel::<SocketAddr>();
        let (machine, tree) = (machine.clone(), candidate.tree.clone());
        let mut starting = JoinSet::new();
        starting.spawn(async move {
            if !has_migrations {
                let why = format!(
                    "The project uses Supabase, but has no {} to make a database from.",
                    Migration::FOLDER
                );
                return Err(Error::invalid("no_migrations", why));
            }
            let throwaway = Throwaway::start(&machine.toolchain, &machine.sandbox, &tree).await?;
            announce.send(throwaway.address()).ok();
            Ok(Ready { admin_cookie: throwaway.admin_cookie().await?, throwaway })
        });
        Some(Self { starting, destination: Destination::once_started(address.map(Result::ok)) })
    }

    /// The error is the render check's result: red if this change broke the database, and else skipped.
    pub(super) async fn ready(mut self, changed: &[String]) -> Result<Ready, Check> {
        let error = match self.starting.join_next().await {
            Some(Ok(Ok(ready))) => return Ok(ready),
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
