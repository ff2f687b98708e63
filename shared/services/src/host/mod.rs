//! The Host port: whatever builds a project's source and serves it.

mod domain;
mod health;
mod rollout;
mod stamp;

use async_trait::async_trait;
pub use domain::Domain;
pub use health::{Checkup, Health};
pub use rollout::{Advance, Pace, Rollout, Subject, Surroundings};
use secrecy::SecretString;
use shopwright_protocol::{Result, Tree};
pub use stamp::stamped;

/// One project's site. Every method may be called again after a crash.
#[async_trait]
pub trait Host: Send + Sync {
    async fn site(&self) -> Result<Site>;
    /// The id of the deploy that was started under this title, if any was.
    async fn find(&self, title: &str) -> Result<Option<String>>;
    /// Starts a build, and gives the deploy's id. A production deploy is published once it is built.
    async fn start(&self, release: Release) -> Result<String>;
    async fn progress(&self, deploy: &str) -> Result<Progress>;
    /// Gives up on a deploy that is still being built, so that it is never published.
    async fn cancel(&self, deploy: &str) -> Result<()>;
    /// Publishes an earlier deploy again.
    async fn restore(&self, deploy: &str) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// Where the published deploy answers. A custom domain counts only once it has its certificate.
    pub url: String,
    /// The address that the site's pages give as their own.
    pub canonical_url: String,
    pub published: Option<String>,
    /// The owner has pinned the published deploy: later ones are built, and not published.
    pub locked: bool,
}

#[derive(Clone, Debug)]
pub struct Release {
    /// Unique to one attempt to deploy, which [`Host::find`] can therefore recognise.
    pub title: String,
    pub commit: String,
    pub tree: Tree,
    pub variables: Vec<Variable>,
    /// A draft gets an address of its own, and is never published.
    pub draft: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Empty takes back a value that was set before.
    pub value: SecretString,
    pub is_secret: bool,
}

impl Variable {
    pub fn public(name: &str, value: &str) -> Self {
        Self { name: name.to_owned(), value: value.into(), is_secret: false }
    }

    pub fn secret(name: &str, value: SecretString) -> Self {
        Self { name: name.to_owned(), value, is_secret: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Building,
    /// Built, which is not yet to say live.
    Ready {
        /// This deploy's own address.
        url: String,
    },
    /// The host's reason, and the end of the build's log.
    Failed(String),
}

impl Release {
    /// The files to build: the commit's, and a stamp if the project has no other way to name its commit.
    pub fn source(&self) -> Tree {
        stamp::stamped(&self.tree, &self.commit)
    }
}
