//! Going back, as changes to stage on top of today's head. History is never rewritten.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shopwright_engine::{Outcome, Undoing};
use shopwright_protocol::{
    ChangeSet, Error, FileChanges, Migration, Result, Status, Tree, path, text::count,
};
use shopwright_services::git::{LogEntry, Replay};
use shopwright_storage::Range;
use shopwright_tools::Restoration;

use super::{DEPTH, UNDO_TRAILER, position, receipt_of, run_of, subject, trailers};
use crate::{
    jobs::{Job, JobSite},
    records::{
        journal::Journal,
        project::{RunStub, partition},
    },
    repository::Repository,
};

/// It describes the database, which stays as it is today.
const DATABASE_TYPES: &str = "database.types.ts";
const LISTED: usize = 20;
const RUNS_SEARCHED_FOR_A_DRAFT: usize = 50;

#[derive(Serialize, Deserialize)]
pub(crate) struct Restore {
    pub(crate) user: String,
    pub(crate) base: Option<String>,
    /// What the run has staged so far.
    pub(crate) files: FileChanges,
    pub(crate) wanted: Restoration,
}

impl Job for Restore {
    const KIND: &str = "restore";
    type Output = Outcome;

    async fn run(&self, site: &JobSite<'_>) -> Result<Outcome> {
        let repository = Repository::open(site.app, &site.project).await?;
        let log = match &self.base {
            Some(base) => repository.mirror.log(base, DEPTH).await?,
            None => Vec::new(),
        };
        let today = repository.tree(self.base.as_deref()).await?.with(&self.files);
        let past = Past { site, repository, today };
        match &self.wanted {
            Restoration::List => Ok(list(&log)),
            Restoration::Undo(name) => {
                let entry =
                    &log[name.as_ref().map_or_else(|| latest_to_undo(&log), |name| position(&log, name))?];
                let is_part = |other: &&LogEntry| {
                    *other == entry || (run_of(entry).is_some() && run_of(other) == run_of(entry))
                };
                let commits: Vec<_> = log.iter().filter(is_part).collect();
                past.undo(&commits, format!("Undo “{}”", subject(commits[commits.len() - 1]))).await
            }
            Restoration::ReturnTo(name) => {
                let (later, earlier) = log.split_at(position(&log, name)?);
                let (ours, owners): (Vec<_>, Vec<_>) =
                    later.iter().partition(|entry| run_of(entry).is_some());
                let mut outcome = past.undo(&ours, format!("Return to “{}”", subject(&earlier[0]))).await?;
                if !owners.is_empty() {
                    outcome.text.push_str(&format!(
                        "\nKept: {} made outside Shopwright since.",
                        count(owners.len(), "commit")
                    ));
                }
                Ok(outcome)
            }
            Restoration::Draft(run) => past.stage_draft(&self.user, run.as_deref()).await,
        }
    }
}

fn list(log: &[LogEntry]) -> Outcome {
    let line = |entry: &LogEntry| {
        let day =
            jiff::Timestamp::from_second(entry.unix_time).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC");
        format!("\n{:.7} {day} {}: {}", entry.commit, entry.author_name, subject(entry))
    };
    Outcome::saying(format!(
        "The latest versions, newest first:{}",
        log.iter().take(LISTED).map(line).collect::<String>()
    ))
}

/// The latest of our commits that is still in force, so that each undo goes one step further back.
fn latest_to_undo(log: &[LogEntry]) -> Result<usize> {
    let mut undone = BTreeSet::new();
    for (position, entry) in log.iter().enumerate() {
        if undone.contains(entry.commit.as_str()) || run_of(entry).is_none() {
            continue;
        }
        let undoes: Vec<_> = trailers(entry, UNDO_TRAILER).collect();
        if undoes.is_empty() {
            return Ok(position);
        }
        undone.extend(undoes);
    }
    Err(Error::conflict("nothing_to_undo", "Shopwright has made no change here that is left to undo.")
        .hint("To undo another commit, name it."))
}

struct Past<'a> {
    site: &'a JobSite<'a>,
    repository: Repository<'a>,
    today: Tree,
}

impl Past<'_> {
    /// `commits` are newest first.
    async fn undo(&self, commits: &[&LogEntry], subject: String) -> Result<Outcome> {
        let (mut tree, mut staying) = (self.today.clone(), BTreeSet::new());
        for span in commits.chunk_by(|newer, older| newer.parent.as_ref() == Some(&older.commit)) {
            let (newest, oldest) = (span[0], span[span.len() - 1]);
            let after = self.repository.tree(Some(&newest.commit)).await?;
            let before = self.repository.tree(oldest.parent.as_deref()).await?;
            let mut reversal = after.changes_to(&before);
            staying.extend(reversal.extract_if(.., |path, _| must_stay(path)).map(|(path, _)| path));
            tree.apply(&replay(&after, &reversal, &tree)?);
        }
        if self.today.contains("package.json") && !tree.contains("package.json") {
            return Err(Error::conflict(
                "would_remove_the_project",
                "That change made the project, so undoing it would leave no site.",
            )
            .hint("Ask for the site to be rebuilt or changed instead."));
        }
        let files = self.today.changes_to(&tree);
        let mut text = match files.len() {
            0 => "The files are already as that would leave them.".to_owned(),
            changed => format!(
                "{subject}: {} changed back. A site that is live stays as it is until it is deployed.",
                count(changed, "file")
            ),
        };
        staying.retain(|path| path::file_name(path) != DATABASE_TYPES);
        let mut kept: Vec<String> = staying.into_iter().collect();
        for entry in commits.iter().take(LISTED) {
            kept.extend(
                receipt_of(self.site.app, &self.site.project.id, entry)
                    .await?
                    .into_iter()
                    .flat_map(|(_, it)| it.actions),
            );
        }
        kept.dedup();
        if !kept.is_empty() {
            text.push_str(&format!(
                "\nNot undone, since the database and secrets stay as they are: {}",
                kept.join("; ")
            ));
        }
        let undoing =
            Undoing { subject, commits: commits.iter().map(|entry| entry.commit.clone()).collect() };
        Ok(Outcome { undoing: Some(undoing), ..Outcome::saying(text).staging(files) })
    }

    /// Its SQL is not staged: that must pass its guard, and any approval, again.
    async fn stage_draft(&self, user: &str, run: Option<&str>) -> Result<Outcome> {
        let rejected = self.rejected_run(user, run).await?.state().await?;
        let ChangeSet { mut files, images, actions, .. } = rejected.draft;
        let held: FileChanges = files.extract_if(.., |path, _| must_stay(path)).collect();
        let base = self.repository.tree(rejected.base.commit.as_deref()).await?;
        let files = replay(&base, &files, &self.today)?;
        let mut text = format!(
            "Staged the rejected draft again: {}.",
            files.keys().cloned().collect::<Vec<_>>().join(", ")
        );
        for migration in
            held.iter().filter_map(|(path, sql)| Migration::from_file(path, sql.as_ref()?.text()?))
        {
            text.push_str(&format!(
                "\nIts migration {} must be run again:\n{}",
                migration.name, migration.sql
            ));
        }
        for action in actions {
            text.push_str(&format!("\nThis store action must be run again: {}", action.summary));
        }
        Ok(Outcome::saying(text).staging(ChangeSet { files, images, ..ChangeSet::default() }))
    }

    async fn rejected_run(&self, user: &str, wanted: Option<&str>) -> Result<Journal> {
        let latest = Range::prefix(partition(&self.site.project.id), "run#")
            .reversed()
            .limit(RUNS_SEARCHED_FOR_A_DRAFT);
        for stub in self.site.app.store().list::<RunStub>(latest).await? {
            let journal = Journal::of(&self.site.app.storage, &stub.run);
            if stub.user == user
                && wanted.is_none_or(|run| run == stub.run)
                && journal.receipt().await?.status == Status::Rejected
            {
                return Ok(journal);
            }
        }
        Err(Error::not_found("no_draft", "None of your recent messages left such a rejected draft.")
            .hint("Ask for the change again."))
    }
}

fn must_stay(file: &str) -> bool {
    file.starts_with(Migration::FOLDER) || path::file_name(file) == DATABASE_TYPES || path::is_secret(file)
}

fn replay(base: &Tree, changes: &FileChanges, onto: &Tree) -> Result<FileChanges> {
    match Replay::of(base, &base.with(changes), onto) {
        Replay::Clean(files) => Ok(files),
        Replay::Conflict(paths) => Err(Error::conflict(
            "changed_since",
            format_args!("Later changes to {} are in the way, so nothing was restored.", paths.join(", ")),
        )
        .hint("Undo those first, or say what the result should be.")),
    }
}
