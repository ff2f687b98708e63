//! One version of one file, parsed once for all the rules.

use super::outline::{self, Outline};

pub(super) struct Source<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    /// Present for TypeScript and JavaScript.
    pub(super) outline: Option<Outline>,
}

impl<'a> Source<'a> {
    pub(super) fn read(path: &'a str, text: &'a str) -> Self {
        Self { path, text, outline: outline::read(path, text) }
    }

    pub(super) fn extension(&self) -> &str {
        self.path.rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}
