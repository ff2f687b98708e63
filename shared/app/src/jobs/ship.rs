//! Shipping a green change set: first the database, then one commit, pushed only onto the head that it was
//! verified on.

use serde::{Deserialize, Serialize};
use shopwright_engine::{Base, Landing, Shipment};
use shopwright_protocol::{ChangeKind, ChangeSet, ChangedFile, Error, Result, Tree};
use shopwright_services::{
    database::Approval,
    git::{CommitInfo, Pushed, Replay, SIDE_BRANCH_PREFIX},
};

use super::{Job, JobSite};
use crate::{
    database::release::{Applied, Change},
    repository::{Repository, base_at},
};

const MAX_PUSHES: u32 = 5;
const DATABASE_AHEAD: &str = "The database has this change already, so it is ahead of the code. The next \
                              change puts its migrations back in the repository.";

#[derive(Serialize, Deserialize)]
pub(crate) struct Ship {
    pub(crate) base: Base,
    pub(crate) changes: ChangeSet,
    pub(crate) message: String,
    /// Fixed, like all else in the commit, so that a second try makes the same one and can look for it.
    pub(crate) unix_time: i64,
    pub(crate) may_replay: bool,
    pub(crate) approval: Option<Approval>,
}

impl Job for Ship {
    const KIND: &str = "ship";
    type Output = Shipment;

    async fn run(&self, site: &JobSite<'_>) -> Result<Shipment> {
        let repository = Repository::open(site.app, &site.project).await?;
        let before = repository.tree(self.base.commit.as_deref()).await?;
        let shipping = Shipping { job: self, site, repository, before };
        match shipping.ship().await {
            Err(error) if shipping.database().applied_so_far().await.is_ok_and(|it| !it.is_empty()) => {
                Err(Error { message: format!("{} {DATABASE_AHEAD}", error.message), ..error })
            }
            shipped => shipped,
        }
    }
}

struct Shipping<'a> {
    job: &'a Ship,
    site: &'a JobSite<'a>,
    repository: Repository<'a>,
    /// The files of the verified base.
    before: Tree,
}

impl Shipping<'_> {
    async fn ship(&self) -> Result<Shipment> {
        let (base, mirror) = (&self.job.base, &self.repository.mirror);
        if self.job.changes.files.is_empty() {
            return Ok(match self.database().apply().await? {
                Ok(applied) => Shipment::Landed(applied.noted_in(Landing::default())),
                Err(turned_back) => turned_back,
            });
        }
        let commit = self.commit_on(base.commit.as_deref()).await?;
        for _ in 0..MAX_PUSHES {
            let head = base_at(mirror.fetch().await?);
            if head != *base {
                let applied = self.database().applied_so_far().await?;
                if self.descends(&head, Some(&commit)).await? {
                    return Ok(self.land(commit, applied).await);
                }
                if applied.is_empty() {
                    return self.carry_over(head).await;
                }
                // A replay could fail its checks, and would then leave the database with no code to match.
                return self
                    .set_aside(&head, "The repository changed just as this was shipping", applied)
                    .await;
            }
            if self.database().has_work().await?
                && let Some(reason) = mirror.would_refuse(&commit, &base.branch).await?
            {
                return self
                    .set_aside(base, &refused(&reason), self.database().applied_so_far().await?)
                    .await;
            }
            let applied = match self.database().apply().await? {
                Ok(applied) => applied,
                Err(turned_back) => return Ok(turned_back),
            };
            match mirror.push(&commit, &base.branch, base.commit.as_deref()).await? {
                Pushed::Done => return Ok(self.land(commit, applied).await),
                Pushed::Moved => {}
                Pushed::Refused(reason) => return self.set_aside(base, &refused(&reason), applied).await,
            }
        }
        let why = "The repository shows one head, and turns a push down as if it had another";
        self.set_aside(base, why, self.database().applied_so_far().await?).await
    }

    fn database(&self) -> Change<'_> {
        let JobSite { app, project, run, .. } = self.site;
        let (changes, approval) = (&self.job.changes, self.job.approval.as_ref());
        Change { app, project: &project.id, run, before: &self.before, changes, approval }
    }

    async fn commit_on(&self, parent: Option<&str>) -> Result<String> {
        let info = CommitInfo {
            message: self.job.message.clone(),
            author_name: "Shopwright".into(),
            author_email: "noreply@shopwright.invalid".into(),
            unix_time: self.job.unix_time,
        };
        self.repository.mirror.commit(parent, &self.job.changes.files, &info).await
    }

    async fn descends(&self, head: &Base, from: Option<&str>) -> Result<bool> {
        match (&head.commit, from) {
            (Some(head), Some(from)) => self.repository.mirror.contains(head, from).await,
            (_, from) => Ok(from.is_none()),
        }
    }

    async fn land(&self, commit: String, applied: Applied) -> Shipment {
        let after = self.before.with(&self.job.changes.files);
        if let Err(error) = self.repository.advance(self.job.base.commit.as_deref(), &commit, after).await {
            tracing::warn!(%error, "cannot save the new snapshot; the next run will sync");
        }
        if let Err(error) = self.site.app.refresh_preview(&self.site.project.id, &commit).await {
            tracing::warn!(%error, "cannot move the preview to the new commit");
        }
        Shipment::Landed(applied.noted_in(self.landing(commit, self.job.base.branch.clone())))
    }

    fn landing(&self, commit: String, branch: String) -> Landing {
        let files = self.job.changes.files.iter().map(|(path, content)| ChangedFile {
            path: path.clone(),
            change: match content {
                None => ChangeKind::Deleted,
                Some(_) if self.before.contains(path) => ChangeKind::Modified,
                Some(_) => ChangeKind::Added,
            },
        });
        Landing { commit: Some(commit), branch, files: files.collect(), ..Landing::default() }
    }

    /// The head has moved: only this run's own difference is taken to it.
    async fn carry_over(&self, head: Base) -> Result<Shipment> {
        if !self.job.may_replay {
            let why = "The repository kept changing while this was being checked";
            return self.set_aside(&head, why, Applied::default()).await;
        }
        let theirs = self.repository.tree(head.commit.as_deref()).await?;
        match Replay::of(&self.before, &self.before.with(&self.job.changes.files), &theirs) {
            Replay::Clean(files) => Ok(Shipment::Replayed { onto: head, files }),
            Replay::Conflict(paths) => {
                let why = format!("Someone else changed the same part of {} meanwhile", paths.join(", "));
                self.set_aside(&head, &why, Applied::default()).await
            }
        }
    }

    /// Keeps the work on a branch of its own, for the owner to merge.
    async fn set_aside(&self, head: &Base, why: &str, applied: Applied) -> Result<Shipment> {
        let base = self.job.base.commit.as_deref();
        // Commits that the owner dropped must not come back, not even on a side branch.
        let parent = if self.descends(head, base).await? { base } else { head.commit.as_deref() };
        let (commit, branch) =
            (self.commit_on(parent).await?, format!("{SIDE_BRANCH_PREFIX}{}", &self.site.run[..12]));
        if let Pushed::Refused(reason) = self.repository.mirror.push(&commit, &branch, None).await? {
            return Err(Error::forbidden(
                "push_refused",
                format_args!("{why}, and a side branch was refused: {reason}"),
            )
            .hint(
                "Nothing was committed. Let Shopwright's token push to the repository, then send this again.",
            ));
        }
        let mut caveat = format!(
            "{why}, so {} is unchanged. The work is on the branch {branch}: merge that, or send the message again.",
            head.branch
        );
        if !applied.is_empty() {
            caveat = format!("{caveat} {DATABASE_AHEAD}");
        } else if self.database().has_work().await? {
            caveat += " Nothing was applied to the database.";
        }
        Ok(Shipment::Landed(
            applied.noted_in(Landing { caveat: Some(caveat), ..self.landing(commit, branch) }),
        ))
    }
}

fn refused(reason: &str) -> String {
    format!("The repository refused the push ({reason})")
}
