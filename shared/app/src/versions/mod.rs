//! A project's versions: the commits of its default branch, each with the receipt of the run that made it.

pub(crate) mod restore;

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use shopwright_checks::secrets;
use shopwright_engine::Admission;
use shopwright_protocol::{Error, ErrorKind, Receipt, Result, Usage, path, text};
use shopwright_services::git::LogEntry;
use utoipa::ToSchema;

use crate::{
    App,
    jobs::{Job, JobSite},
    records::journal::Journal,
    repository::Repository,
};

pub(crate) const RUN_TRAILER: &str = "Shopwright-Run: ";
pub(crate) const UNDO_TRAILER: &str = "Shopwright-Undoes: ";
/// How far back a version can be listed or restored.
const DEPTH: usize = 1000;
const MAX_PATCH_BYTES: usize = 100_000;
const READS_AT_ONCE: usize = 16;
const MAX_DIFF_BYTES: usize = 2 << 20;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Version {
    commit: String,
    subject: String,
    author: String,
    /// Unix milliseconds.
    at: i64,
    /// `None` for a commit that was made elsewhere.
    receipt: Option<Receipt>,
    /// Only when a single version is asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    diff: Option<Vec<FileDiff>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct FileDiff {
    path: String,
    /// A unified diff; `None` for a file that holds secrets, or a change too large to show.
    patch: Option<String>,
}

/// Newest first.
#[derive(Serialize, Deserialize)]
pub(crate) struct ListVersions {
    pub(crate) user: String,
    pub(crate) limit: usize,
    /// Gives just this one, with its diff.
    pub(crate) only: Option<String>,
}

impl Job for ListVersions {
    const KIND: &str = "versions";
    type Output = Vec<Version>;

    async fn run(&self, site: &JobSite<'_>) -> Result<Vec<Version>> {
        let mirror = Repository::open(site.app, &site.project).await?.mirror;
        let log = match mirror.fetch().await?.commit {
            Some(head) => {
                mirror.log(&head, if self.only.is_some() { DEPTH } else { self.limit.min(DEPTH) }).await?
            }
            None => Vec::new(),
        };
        let Some(name) = &self.only else {
            let versions = Vec::from_iter(log.iter().map(|entry| self.describe(site, entry)));
            return stream::iter(versions).buffered(READS_AT_ONCE).try_collect().await;
        };
        let entry = &log[position(&log, name)?];
        let diff = shown(mirror.diff(entry.parent.as_deref(), &entry.commit).await?);
        Ok(vec![Version { diff: Some(diff), ..self.describe(site, entry).await? }])
    }
}

impl ListVersions {
    async fn describe(&self, site: &JobSite<'_>, entry: &LogEntry) -> Result<Version> {
        // What a run did is the project's. What was said in it, and paid for it, is its sender's.
        let receipt = receipt_of(site.app, &site.project.id, entry).await?.map(|(admission, receipt)| {
            if admission.user == self.user {
                receipt
            } else {
                let unsaid =
                    Receipt { text: String::new(), card: None, result: None, error: None, ..receipt };
                Receipt { usage: Usage::default(), cost_micros: 0, charged_micros: 0, ..unsaid }
            }
        });
        let (commit, author) = (entry.commit.clone(), entry.author_name.clone());
        Ok(Version {
            commit,
            subject: subject(entry),
            author,
            at: entry.unix_time.saturating_mul(1000),
            receipt,
            diff: None,
        })
    }
}

fn shown(diff: Vec<(String, String)>) -> Vec<FileDiff> {
    let mut room = MAX_DIFF_BYTES;
    let show = |(path, patch): (String, String)| {
        let is_shown = !path::may_hold_a_key(&path) && patch.len() <= room.min(MAX_PATCH_BYTES);
        room -= if is_shown { patch.len() } else { 0 };
        FileDiff { path, patch: is_shown.then(|| secrets::mask(&patch)) }
    };
    diff.into_iter().map(show).collect()
}

fn subject(entry: &LogEntry) -> String {
    text::head(&secrets::mask(entry.message.lines().next().unwrap_or_default()), 200).to_owned()
}

fn trailers<'a>(entry: &'a LogEntry, name: &'a str) -> impl Iterator<Item = &'a str> {
    entry.message.lines().skip(1).filter_map(move |line| line.strip_prefix(name))
}

fn run_of(entry: &LogEntry) -> Option<&str> {
    trailers(entry, RUN_TRAILER)
        .last()
        .filter(|run| run.len() == 32 && run.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Anyone can write a trailer, so it counts only if it names a run of this project.
pub(crate) async fn receipt_of(
    app: &App,
    project: &str,
    entry: &LogEntry,
) -> Result<Option<(Admission, Receipt)>> {
    let Some(journal) = run_of(entry).map(|run| Journal::of(&app.storage, run)) else { return Ok(None) };
    match tokio::try_join!(journal.admission(), journal.receipt()) {
        Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
        found => Ok(Some(found?).filter(|(admission, _)| admission.project == project)),
    }
}

/// Finds a version by the start of its commit's id, or by its run.
fn position(log: &[LogEntry], name: &str) -> Result<usize> {
    let name = name.trim().to_ascii_lowercase();
    if let Some(position) = log.iter().position(|entry| run_of(entry) == Some(&name)) {
        return Ok(position);
    }
    let mut matching =
        log.iter().enumerate().filter(|(_, entry)| name.len() >= 4 && entry.commit.starts_with(&name));
    match (matching.next(), matching.next()) {
        (Some((position, _)), None) => Ok(position),
        _ => Err(Error::not_found(
            "no_such_version",
            format_args!("{:?} does not name one version of this branch.", text::head(&name, 50)),
        )
        .hint("List the versions, and give at least the first 7 characters of one's commit.")),
    }
}
