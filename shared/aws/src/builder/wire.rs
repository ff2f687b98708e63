//! What the worker and the builder say to each other. The builder has no AWS rights: it gets only URLs.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Check, Error, FileChanges};

/// The builder's event.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub project: String,
    /// Where to GET the packed tree.
    pub tree_url: String,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Verify { changed: Vec<String>, dependencies: CacheUrls, build: CacheUrls },
    Install { packages: Vec<String>, dev: bool },
}

/// Where one layer of one project is kept between execution environments.
#[derive(Serialize, Deserialize)]
pub struct CacheUrls {
    pub get: String,
    pub put: String,
}

/// One line of the builder's streamed answer. Any but `Progress` is the last that matters.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Progress(Check),
    Verified(Vec<Check>),
    Installed(FileChanges),
    Failed(Error),
}
