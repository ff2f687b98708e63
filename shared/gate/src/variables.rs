//! The environment of a project's build and server.

use crate::{
    Job,
    backend::{PUBLISHABLE_KEY, SECRET_KEY},
    sandbox::Destination,
};

/// The port that the site believes it has during a check.
pub(crate) const SITE_PORT: u16 = 3000;
/// Where the site finds Supabase during a check, wherever it really listens.
const SUPABASE_PORT: u16 = 54321;
/// Builds for checks are thrown away, so their key guards nothing. A new one each time would spoil the cache.
const ACTIONS_KEY: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";

/// What a build and its server are told, and the one server that they may reach.
pub(crate) struct Variables {
    pub(crate) values: Vec<(String, String)>,
    pub(crate) backend: Option<(u16, Destination)>,
}

impl Variables {
    /// Always the same values, since they are compiled into the build.
    pub(crate) fn for_checks(database: Option<Destination>) -> Self {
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
        let destination = database.unwrap_or_else(|| Destination::once_started(async { None }));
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
