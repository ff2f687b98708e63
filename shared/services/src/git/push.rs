//! Moves a branch on the remote, only from the commit that the caller expects.

use shopwright_protocol::{Context, Error, Result};

use super::{
    Head, Mirror, Remote, failure, head::object_id, init_bare, local, program::Git, remote::Location,
};

/// A checked-out branch moves together with its files, or, when they hold uncommitted work, not at all.
const UPDATE_WORK_TREE: &str = "--receive-pack=git -c receive.denyCurrentBranch=updateInstead receive-pack";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pushed {
    /// The branch is at the commit, by this push or by an earlier one whose reply was lost.
    Done,
    /// The branch is no longer where the caller expected: fetch, replay, and push again.
    Moved,
    /// The branch is where the caller expected, and the remote will not move it. Trying again is no use.
    Refused(String),
}

impl Mirror {
    /// Moves `branch` from `expected` (`None`: it does not exist) to `commit`, which must descend from it.
    pub async fn push(&self, commit: &str, branch: &str, expected: Option<&str>) -> Result<Pushed> {
        // The lease below would also let history be rewritten.
        if let Some(expected) = expected
            && !self.contains(commit, expected).await?
        {
            return Err(Error::internal(format!("{commit} does not follow {expected}.")));
        }
        let (location, _) = self.remote.locate().await?;
        let target = format!("refs/heads/{branch}");
        if let Location::Path(path) = &location {
            local::outwait_locks(path, &target).await?;
        }
        let output = push_command(self.git("push"), &self.remote, &location)
            .arg(format!("--force-with-lease={target}:{}", expected.unwrap_or_default()))
            .arg(format!("{}:{target}", object_id(commit)?))
            .output()
            .await?;
        if output.succeeded() {
            self.remember(commit)?;
            return Ok(Pushed::Done);
        }
        let report = String::from_utf8_lossy(&output.stdout);
        let Some(summary) = rejection(&report) else {
            return Err(failure::from_transfer(&self.remote, &output.stderr));
        };
        // Servers word a lost race and a protected branch as they please. The branch itself tells them apart.
        match self.tip(&location, &target).await?.as_deref() {
            Some(tip) if tip == commit => Ok(Pushed::Done),
            tip if tip != expected || summary.contains("stale info") => Ok(Pushed::Moved),
            _ if is_passing(summary) => Err(failure::from_transfer(&self.remote, &output.stderr)),
            _ => Ok(Pushed::Refused(self.remote.redact(&reason(summary, &output.stderr)))),
        }
    }

    /// Why the remote would refuse to move `branch` to `commit`, as far as it tells without moving it.
    ///
    /// A dry run never reaches the server's rules. An atomic push does, and this one cannot succeed: its second
    /// ref would lie inside the first.
    pub async fn would_refuse(&self, commit: &str, branch: &str) -> Result<Option<String>> {
        let (location, _) = self.remote.locate().await?;
        if matches!(&location, Location::Path(path) if !local::is_bare(path)) {
            // A work tree's files would move before the push fails.
            return Ok(None);
        }
        let update = format!("{}:refs/heads/{branch}", object_id(commit)?);
        let push = push_command(self.git("push").arg("--atomic"), &self.remote, &location);
        let output = push.args([&update, &format!("{update}/shopwright-trial")]).output().await?;
        let report = String::from_utf8_lossy(&output.stdout);
        let verdict = report.lines().find(|line| line.contains(&format!("{update}\t"))).and_then(rejection);
        let refusal = verdict.filter(|summary| summary.contains("declined"));
        Ok(refusal.map(|summary| self.remote.redact(&reason(summary, &output.stderr))))
    }

    async fn tip(&self, location: &Location, name: &str) -> Result<Option<String>> {
        let command = self.git("ls-remote").signed_in_to(&self.remote).arg(location.argument()).arg(name);
        let listing = transfer(command, &self.remote).await?;
        let mut refs = listing.lines().filter_map(|line| line.split_once('\t'));
        Ok(refs.find(|(_, listed)| *listed == name).map(|(commit, _)| commit.to_owned()))
    }

    /// Copies every branch and tag of the remote, with all their history, to `target`, and gives its new head.
    /// Nothing there is overwritten: `target` must be empty, or hold an earlier copy.
    pub async fn copy_to(&self, target: &Remote) -> Result<Head> {
        let ((source, head), (destination, found)) = tokio::try_join!(self.remote.locate(), target.locate())?;
        let Some(commit) = &head.commit else { return Ok(found) };
        let scratch = tempfile::tempdir_in(&self.dir).context("making room for the copy")?;
        init_bare(scratch.path()).await?;
        let git = |subcommand| Git::new(scratch.path(), subcommand);
        let everything = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"];
        let download = git("fetch").signed_in_to(&self.remote).arg("--quiet").arg(source.argument());
        transfer(download.args(everything), &self.remote).await?;

        let send = async |refspecs: &[&str]| {
            let output = push_command(git("push"), target, &destination).args(refspecs).output().await?;
            match rejection(&String::from_utf8_lossy(&output.stdout)) {
                None if output.succeeded() => Ok(()),
                None => Err(failure::from_transfer(target, &output.stderr)),
                Some(summary) => {
                    let why = target.redact(&reason(summary, &output.stderr));
                    Err(Error::invalid(
                        "repository_not_empty",
                        format!("{} refused the copy: {why}", target.url),
                    )
                    .hint("Use a new, empty repository, with no README."))
                }
            }
        };
        // First and alone, because a host makes the first branch that it receives its default.
        let default = if found.commit.is_some() { &found.branch } else { &head.branch };
        send(&[&format!("{commit}:refs/heads/{default}")]).await?;
        if let (Location::Path(path), None) = (&destination, &found.commit)
            && local::is_bare(path)
        {
            Git::new(path, "symbolic-ref").args(["HEAD", &format!("refs/heads/{default}")]).stdout().await?;
        }
        send(&everything).await?;
        target.head().await
    }
}

fn push_command(push: Git, remote: &Remote, location: &Location) -> Git {
    let local = matches!(location, Location::Path(_));
    push.signed_in_to(remote)
        .arg("--porcelain")
        .args(local.then_some(UPDATE_WORK_TREE))
        .arg(location.argument())
}

pub(super) async fn transfer(command: Git, remote: &Remote) -> Result<String> {
    let output = command.output().await?;
    if !output.succeeded() {
        return Err(failure::from_transfer(remote, &output.stderr));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The summary in a line of the form `!<tab>FROM:TO<tab>SUMMARY`.
fn rejection(report: &str) -> Option<&str> {
    report.lines().find_map(|line| line.strip_prefix("!\t")?.rsplit('\t').next())
}

/// A lock that someone else holds, or a fault of the server: no verdict on the push itself.
fn is_passing(summary: &str) -> bool {
    let signs =
        ["failed to update ref", "cannot lock", "failed to lock", "remote failure", "Internal Server Error"];
    signs.iter().any(|sign| summary.contains(sign))
}

/// Git's short reason, then whatever the server added.
fn reason(summary: &str, stderr: &str) -> String {
    let short = summary.split_once('(').map_or(summary, |(_, rest)| rest.trim_end_matches(')'));
    let added = stderr.lines().filter_map(|line| line.strip_prefix("remote:")).map(str::trim);
    let lines: Vec<_> = [short].into_iter().chain(added).filter(|line| !line.is_empty()).take(20).collect();
    lines.join("\n")
}
