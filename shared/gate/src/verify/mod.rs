//! The order of the checks, and what overlaps with what.

mod plain;

use std::{collections::BTreeMap, time::Instant};

use parking_lot::Mutex;
use shopwright_protocol::{Check, CheckName, Result};

use crate::{
    Candidate, Progress,
    build::Build,
    dependencies::{self, Fault},
    layout::Layout,
    render::{self, Database, Spares, Standby, Variables},
    types,
    workspace::Workspace,
};

const CHECKS: [CheckName; 3] = [CheckName::Build, CheckName::Types, CheckName::Render];
const FAILED_ON_TYPES: [&str; 2] = ["Failed to type check", "Type error:"];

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

    fn finish_build(&self, built: Result<(), Fault>) -> bool {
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

pub(crate) async fn run(
    workspace: &mut Workspace,
    spares: &Spares,
    candidate: &Candidate,
    results: &Results<'_>,
) -> Result<()> {
    let tree = &candidate.tree;
    let layout = match Layout::of(tree) {
        Ok(layout) => layout,
        Err(fault) => {
            results.finish_build(Err(fault));
            return Ok(());
        }
    };
    let mut database = Database::start(&workspace.machine, spares, candidate, &layout);
    workspace.sync(tree, &layout).await?;
    if let Err(fault) = dependencies::provide(workspace, tree, &layout).await? {
        results.finish_build(Err(fault));
        return Ok(());
    }

    let variables = Variables::for_checks(database.as_ref());
    let build = Build { workspace, tree, layout: &layout, variables: &variables };
    let render =
        async |standby| render::check(&build, &candidate.changed, database.as_mut(), standby, results).await;
    if build.is_plain() {
        plain::check(&build, render, results).await?;
    } else {
        build_then_check(&build, render, results).await?;
    }
    if let Some(database) = database {
        database.hand_to(spares, &candidate.project);
    }
    Ok(())
}

async fn build_then_check(
    build: &Build<'_>,
    render: impl AsyncFnOnce(Option<Standby>) -> Result<()>,
    results: &Results<'_>,
) -> Result<()> {
    match build.run().await? {
        Ok(()) => {
            results.finish_build(Ok(()));
            tokio::try_join!(check_types(build, results), render(None))?;
        }
        // Next's own check stops at the first error, while the compiler lists them all.
        Err(fault) if FAILED_ON_TYPES.iter().any(|sign| fault.contains(sign)) => {
            let types_passed = check_types(build, results).await?;
            results.finish_build(Err(if types_passed {
                fault
            } else {
                "The build stopped at the type errors.".into()
            }));
        }
        Err(fault) => drop(results.finish_build(Err(fault))),
    }
    Ok(())
}

/// Whether no application has a type error.
async fn check_types(build: &Build<'_>, results: &Results<'_>) -> Result<bool> {
    let typed: Vec<_> =
        build.layout.applications().filter(|it| types::applies_to(build.workspace, it)).collect();
    if typed.is_empty() {
        results.record(Check::skipped(CheckName::Types, "The project has no TypeScript."));
        return Ok(true);
    }
    results.start(CheckName::Types);
    let mut errors = Vec::new();
    for application in typed {
        errors.extend(types::check(build.workspace, build.tree, application).await?);
    }
    let passed = errors.is_empty();
    results.finish(CheckName::Types, errors, None);
    Ok(passed)
}
