//! A builder that builds nothing, for tests of everything around the gate.

use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use shopwright_gate::{Builder, Candidate, Install, Progress};
use shopwright_protocol::{Check, CheckName, Error, FileChanges, Result, Tree};

use crate::Latch;

/// Its type check fails on each line that holds `TYPE_ERROR`.
#[derive(Default)]
pub struct InstantBuilder {
    verified: Mutex<Vec<Tree>>,
    latch: Mutex<Option<Latch>>,
}

impl InstantBuilder {
    /// Every tree that it was given, in order.
    pub fn verified(&self) -> Vec<Tree> {
        self.verified.lock().clone()
    }

    /// Builds wait at the latch until it is released.
    pub fn hold(&self) -> Latch {
        self.latch.lock().insert(Latch::default()).clone()
    }
}

#[async_trait]
impl Builder for InstantBuilder {
    async fn verify(&self, Candidate { tree, .. }: Candidate, progress: Progress<'_>) -> Result<Vec<Check>> {
        self.verified.lock().push(tree.clone());
        progress(Check::running(CheckName::Build));
        let latch = self.latch.lock().clone();
        if let Some(latch) = latch {
            latch.pass().await;
        }
        let lines = tree
            .iter()
            .flat_map(|(path, file)| file.text().unwrap_or_default().lines().map(move |line| (path, line)));
        let errors = lines
            .filter(|(_, line)| line.contains("TYPE_ERROR"))
            .map(|(path, line)| format!("{path}: {line}"));
        let checks =
            [(CheckName::Build, vec![]), (CheckName::Types, errors.collect()), (CheckName::Render, vec![])];
        let checks = checks.map(|(name, errors)| Check::finished(name, Duration::ZERO, errors));
        checks.iter().cloned().for_each(progress);
        Ok(checks.into())
    }

    async fn install(&self, _: Install) -> Result<FileChanges> {
        Err(Error::invalid("no_registry", "This builder installs nothing."))
    }
}
