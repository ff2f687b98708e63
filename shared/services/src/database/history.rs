//! Which migrations a database has had, and which it is still due.

use jiff::{SignedDuration, Timestamp, civil::DateTime};
use serde::Deserialize;
use shopwright_protocol::{Error, Migration, Result, Tree};

use super::{Database, Release, Report, json, text};

pub(super) const LEDGER: &str = include_str!("sql/ledger.sql");
const VERSION_FORMAT: &str = "%Y%m%d%H%M%S";

/// The rows of `supabase_migrations.schema_migrations`, oldest first.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct History(Vec<Applied>);

#[derive(Clone, Debug, Deserialize)]
struct Applied {
    version: String,
    name: Option<String>,
    /// Only for a migration that we applied, and that the repository lacks.
    sql: Option<String>,
}

impl History {
    pub fn versions(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|applied| applied.version.as_str())
    }

    pub fn has(&self, migration: &Migration) -> bool {
        let is_it = |applied: &Applied| {
            applied.version == migration.version
                && applied.name.as_ref().is_none_or(|name| *name == migration.name)
        };
        self.0.iter().any(is_it)
    }

    /// What we applied, and then could not push.
    pub fn missing_from_the_repository(&self) -> impl Iterator<Item = Migration> {
        self.0
            .iter()
            .cloned()
            .filter_map(|Applied { version, name, sql }| Some(Migration { version, name: name?, sql: sql? }))
    }

    /// The migrations of `after` that have yet to run. Of those that `before` has too, only the ones newer than
    /// the whole history count: an older one, or any on a database with no history, may have been run by hand.
    pub(super) fn due(&self, before: &Tree, after: &Tree) -> Result<Vec<Migration>> {
        let newest = self.versions().last();
        let mut due: Vec<Migration> = Vec::new();
        for migration in Migration::all_in(after) {
            let is_committed = before.contains(&migration.path());
            if self.has(&migration)
                || (is_committed && newest.is_none_or(|newest| *migration.version <= *newest))
            {
                continue;
            }
            if self
                .versions()
                .chain(due.iter().map(|other| other.version.as_str()))
                .any(|taken| taken == migration.version)
            {
                let fault = format!("{} has the version of another migration.", migration.path());
                return Err(Error::conflict("version_taken", fault)
                    .hint("Delete that file, and send its SQL to run_migration."));
            }
            due.push(migration);
        }
        Ok(due)
    }
}

impl Database {
    /// `tree` is the repository, whose own migrations need not be sent back.
    pub async fn history(&self, tree: &Tree) -> Result<History> {
        let known: Vec<_> = Migration::all_in(tree).map(|migration| migration.version).collect();
        let call =
            format!("pg_temp.shopwright_history(array(select jsonb_array_elements_text({})))", json(&known)?);
        self.value(include_str!("sql/history.sql"), &call).await
    }

    /// Whether a [`Release`] of this run was applied.
    pub async fn has_applied(&self, run: &str) -> Result<bool> {
        let has_marker =
            format!("exists (select from shopwright.applied where marker = {} || '/')", text(run));
        Ok(self.value("", "to_regclass('shopwright.applied') is not null").await?
            && self.value("", &has_marker).await?)
    }

    pub async fn is_empty(&self) -> Result<bool> {
        self.value(
            "",
            "not exists (select from pg_tables where schemaname in ('public', 'supabase_migrations'))",
        )
        .await
    }

    /// Gives an empty database all of a repository's migrations, as Supabase's CLI would. They are the owner's
    /// own, and there is nothing yet that they could hurt. Any other database is left as it is.
    pub async fn set_up(&self, tree: &Tree) -> Result<()> {
        let Some(script) = first_script(tree) else { return Ok(()) };
        if !self.is_empty().await? {
            return Ok(());
        }
        match self.value::<u8>(&script, "1").await {
            // Someone else was setting it up at the same time.
            Err(_) if self.history(tree).await?.versions().count() >= Migration::all_in(tree).count() => {
                Ok(())
            }
            Err(error) if !error.is_transient() => {
                let fault =
                    format!("The repository's migrations do not run on this database. {}", error.message);
                Err(Error::invalid("migration_failed", fault)
                    .hint("Mend them, or connect the project's own Supabase."))
            }
            done => done.map(drop),
        }
    }

    /// Applies what the owner has committed since, as a site that is about to be served expects.
    pub async fn catch_up(&self, tree: &Tree, live: bool) -> Result<()> {
        const NEXT_STEP: &str = "A committed migration has not run here. Apply it with `supabase db push`, or, \
                                 if you ran it by hand, say so with `supabase migration repair`.";
        let explain = |error: Error| if error.is_transient() { error } else { error.hint(NEXT_STEP) };
        match self.apply(&Release { live, ..Release::of(tree, tree) }).await.map_err(explain)? {
            Report { card: None, .. } => Ok(()),
            _ => Err(Error::conflict(
                "migration_held",
                "A committed migration has not run yet, and could lose or expose data, or break the live site.",
            )
            .hint(
                "Apply it yourself with `supabase db push`, or ask for another migration and approve both.",
            )),
        }
    }
}

/// All of a repository's migrations, each after its row in the history. `None` if it has none.
pub(super) fn first_script(tree: &Tree) -> Option<String> {
    let script = |Migration { version, name, sql }| {
        let row = format!("{}, {}, array[{}]", text(&version), text(&name), text(&sql));
        format!(
            "insert into supabase_migrations.schema_migrations (version, name, statements) values ({row});\n{}\n; reset all;\n",
            sql.trim_start_matches('\u{feff}')
        )
    };
    let all: String = Migration::all_in(tree).map(script).collect();
    (!all.is_empty()).then(|| format!("{LEDGER}{all}"))
}

/// A version later than all those `taken`, also when the clock is behind them or has not moved.
pub fn next_version<'a>(now: Timestamp, taken: impl IntoIterator<Item = &'a str>) -> String {
    let by_the_clock = now.strftime(VERSION_FORMAT).to_string();
    let Some(newest) = taken.into_iter().max().filter(|newest| **newest >= *by_the_clock) else {
        return by_the_clock;
    };
    let time = DateTime::strptime(VERSION_FORMAT, newest)
        .and_then(|time| time.checked_add(SignedDuration::from_secs(1)));
    // Versions are compared as text, so a longer one is always later.
    time.map(|time| time.strftime(VERSION_FORMAT).to_string())
        .ok()
        .filter(|next| next.as_str() > newest)
        .unwrap_or_else(|| format!("{newest}1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_rise_whatever_the_clock_says() {
        let now = "2027-03-01T12:00:00Z".parse().unwrap();
        for (taken, next) in [
            (&[][..], "20270301120000"),
            (&["0001", "20260101000000"], "20270301120000"),
            (&["20270301120000"], "20270301120001"),
            (&["20301231235959", "20270301120000"], "20310101000000"),
            (&["9"], "91"),
        ] {
            assert_eq!(next_version(now, taken.iter().copied()), next);
        }
    }
}
