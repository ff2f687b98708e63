//! Picks the branch that a project lives on.

use shopwright_protocol::{Error, Result};

/// Branches that Shopwright pushes when it cannot move the default one begin with this.
pub const SIDE_BRANCH_PREFIX: &str = "shopwright/";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    pub branch: String,
    /// `None` in an empty repository.
    pub commit: Option<String>,
}

impl Head {
    pub(super) fn at(branch: &str, commit: &str) -> Result<Self> {
        if commit.len() == 64 {
            return Err(Error::invalid("bad_repository", "The repository names its objects by SHA-256.")
                .hint("Use a repository in git's default format, SHA-1."));
        }
        Ok(Self { branch: branch.to_owned(), commit: Some(object_id(commit)?.to_owned()) })
    }

    /// The head of a repository, given the branch that its `HEAD` names and its `(commit, branch)` pairs.
    /// After `git init --bare` and a push of `main`, `HEAD` names a `master` that does not exist;
    /// that repository is not empty.
    pub(super) fn among(named: Option<&str>, branches: &[(&str, &str)]) -> Result<Self> {
        let owners: Vec<_> =
            branches.iter().filter(|(_, name)| !name.starts_with(SIDE_BRANCH_PREFIX)).collect();
        let called = |wanted: &str| branches.iter().find(|(_, name)| *name == wanted);
        let usual = named.and_then(called).or_else(|| called("main")).or_else(|| called("master"));
        match (usual, owners.as_slice()) {
            (Some((commit, branch)), _) | (None, [(commit, branch)]) => Self::at(branch, commit),
            (None, []) => Ok(Self { branch: named.unwrap_or("main").to_owned(), commit: None }),
            (None, _) => Err(Error::invalid("no_default_branch", "The repository has no default branch.")
                .hint("Choose one in its settings, or run `git symbolic-ref HEAD refs/heads/NAME` in it.")),
        }
    }
}

/// Only a full id may reach git's command line, where anything else could be an option or an expression.
pub(super) fn object_id(text: &str) -> Result<&str> {
    if text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text);
    }
    Err(Error::invalid("bad_commit", format!("{text:?} is not a full commit id.")))
}

/// The `(commit, branch)` pairs among lines of the form `COMMIT refs/heads/BRANCH`.
pub(super) fn branches<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    lines.into_iter().filter_map(|line| line.trim_end().split_once(" refs/heads/")).collect()
}
