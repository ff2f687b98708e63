//! The verdict of a gate, check by check.

use std::{collections::BTreeMap, time::Instant};

use parking_lot::Mutex;
use shopwright_protocol::{Check, CheckName};

use crate::{Progress, dependencies::Fault};

const CHECKS: [CheckName; 3] = [CheckName::Build, CheckName::Types, CheckName::Render];

/// The results so far. Each is announced as it comes in.
pub(crate) struct Results<'a> {
    progress: Progress<'a>,
    started: Mutex<BTreeMap<CheckName, Instant>>,
    finished: Mutex<BTreeMap<CheckName, Check>>,
}

impl<'a> Results<'a> {
    pub(crate) fn new(progress: Progress<'a>) -> Self {
        Self { progress, started: Mutex::default(), finished: Mutex::default() }
    }

    pub(crate) fn start(&self, name: CheckName) {
        self.started.lock().entry(name).or_insert_with(|| {
            (self.progress)(Check::running(name));
            Instant::now()
        });
    }

    pub(crate) fn finish(&self, name: CheckName, errors: Vec<String>, note: Option<String>) {
        let took = self.started.lock().get(&name).map(Instant::elapsed).unwrap_or_default();
        self.record(Check { note, ..Check::finished(name, took, errors) });
    }

    pub(crate) fn record(&self, check: Check) {
        self.finished.lock().insert(check.name, check.clone());
        (self.progress)(check);
    }

    pub(crate) fn finish_build(&self, built: Result<(), Fault>) -> bool {
        let passed = built.is_ok();
        self.finish(CheckName::Build, Vec::from_iter(built.err()), None);
        passed
    }

    /// A check that has no result by now was cut short by one that failed.
    pub(crate) fn into_checks(self) -> Vec<Check> {
        let mut finished = self.finished.into_inner();
        let build_failed = finished.get(&CheckName::Build).is_some_and(Check::failed);
        let why = if build_failed { "The build failed." } else { "The type errors come first." };
        let skip = |name| {
            (self.progress)(Check::skipped(name, why));
            Check::skipped(name, why)
        };
        CHECKS.map(|name| finished.remove(&name).unwrap_or_else(|| skip(name))).into()
    }
}
