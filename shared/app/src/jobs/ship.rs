//! Shipping a green change set: one commit, pushed only onto the head that it was verified on.

use serde::{Deserialize, Serialize};
use shopwright_engine::{Base, Landing, Shipment};
use shopwright_protocol::{ChangeKind, ChangeSet, ChangedFile, Error, Result, Tree};
use shopwright_services::git::{CommitInfo, Pushed, Replay, SIDE_BRANCH_PREFIX};

use super::{Job, JobSite};
use crate::repository::{Repository, base_at};

#[derive(Serialize, Deserialize)]
pub(crate) struct Ship {
    pub(crate) base: Base,
    pub(crate) changes: ChangeSet,
    pub(crate) message: String,
    /// Fixed, like all else in the commit, so that a second try makes the same one and can look for it.
    pub(crate) unix_time: i64,
    pub(crate) may_replay: bool,
}

impl Job for Ship {
    const KIND: &str = "ship";
    type Output = Shipment;

    async fn run(&self, site: &JobSite<'_>) -> Result<Shipment> {
        let repository = Repository::open(site.app, &site.project).await?;
        let before = repository.tree(self.base.commit.as_deref()).await?;
        Shipping { job: self, site, repository, before }.ship().await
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
            return Ok(Shipment::Landed(Landing::default()));
        }
        let commit = self.commit_on(base.commit.as_deref()).await?;
        loop {
            let head = base_at(mirror.fetch().await?);
            if head != *base {
                let has_landed = self.descends(&head, Some(&commit)).await?;
                return if has_landed { Ok(self.land(commit).await) } else { self.carry_over(head).await };
            }
            match mirror.push(&commit, &base.branch, base.commit.as_deref()).await? {
                Pushed::Done => return Ok(self.land(commit).await),
                Pushed::Moved => {}
                Pushed::Refused(reason) => {
                    return self
                        .set_aside(base, &format!("The repository refused the push ({reason})"))
                        .await;
                }
            }
        }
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

    async fn land(&self, commit: String) -> Shipment {
        let after = self.before.with(&self.job.changes.files);
        if let Err(error) = self.repository.advance(self.job.base.commit.as_deref(), &commit, after).await {
            tracing::warn!(%error, "cannot save the new snapshot; the next run will sync");
        }
        Shipment::Landed(self.landing(commit, self.job.base.branch.clone()))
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
            return self.set_aside(&head, "The repository kept changing while this was being checked").await;
        }
        let theirs = self.repository.tree(head.commit.as_deref()).await?;
        match Replay::of(&self.before, &self.before.with(&self.job.changes.files), &theirs) {
            Replay::Clean(files) => Ok(Shipment::Replayed { onto: head, files }),
            Replay::Conflict(paths) => {
                let why = format!("Someone else changed the same part of {} meanwhile", paths.join(", "));
                self.set_aside(&head, &why).await
            }
        }
    }

    /// Keeps the work on a branch of its own, for the owner to merge.
    async fn set_aside(&self, head: &Base, why: &str) -> Result<Shipment> {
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
        let caveat = format!(
            "{why}, so {} is unchanged. The work is on the branch {branch}: merge that, or send the message again.",
            head.branch
        );
        Ok(Shipment::Landed(Landing { caveat: Some(caveat), ..self.landing(commit, branch) }))
    }
}
