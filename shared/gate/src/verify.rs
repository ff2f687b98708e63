//! The order of the checks, and what overlaps with what.

use std::{collections::BTreeMap, time::Instant};

use parking_lot::Mutex;
use shopwright_protocol::{Check, CheckName, Result};

use crate::{
    Candidate, Progress,
    build::Build,
    dependencies::{self, Fault},
    layout::Layout,
    render::{self, Database, Variables},
    types,
    workspace::Workspace,
};

const CHECKS: [CheckName; 3] = [CheckName::Build, CheckName::Types, CheckName::Render];
/// Next prints this once the types of its routes are on disk.
const COMPILING: &str = "Creating an optimized production build";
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
    workspace.sync(tree, &layout).await?;
    if let Err(fault) = dependencies::provide(workspace, tree, &layout).await? {
        results.finish_build(Err(fault));
        return Ok(());
    }

    let database = Database::start(&workspace.machine, candidate, &layout);
    let variables = Variables::for_checks(database.as_ref());
    let build = Build { workspace, tree, layout: &layout, variables: &variables };
    let render = render::check(&build, &candidate.changed, database, results);
    if build.is_plain() {
        if build_beside_types(&build, results).await? {
            render.await?;
        }
        return Ok(());
    }
    match build.run().await? {
        Ok(()) => {
            results.finish_build(Ok(()));
            tokio::try_join!(check_types(&build, results), render)?;
        }
        // Next's own check stops at the first error, while the compiler lists them all.
        Err(fault) if FAILED_ON_TYPES.iter().any(|sign| fault.contains(sign)) => {
            let types_passed = check_types(&build, results).await?;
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

/// Checks types while Turbopack compiles, and stops the build at a type error. Which of the two
/// finishes first never changes the verdict. Returns whether both passed.
async fn build_beside_types(build: &Build<'_>, results: &Results<'_>) -> Result<bool> {
    let (workspace, application) = (build.workspace, build.layout.main().1);
    let has_declarations = workspace.read("next-env.d.ts").is_some() && !build.tree.contains("next-env.d.ts");
    let process = build.start_without_types().await?;

    let mut early = None;
    if has_declarations && process.wait_for(COMPILING).await.is_ok() {
        results.start(CheckName::Types);
        let inputs = types::generated_inputs(workspace);
        let errors = types::check(workspace, build.tree, application).await?;
        if !errors.is_empty() && !types::bundler_will_report(&errors) {
            process.stop().await;
            results.finish(CheckName::Types, errors, None);
            return Ok(false);
        }
        early = Some((inputs, errors));
    }

    let mut outcome = process.wait().await;
    if build.discard_damaged_cache(&outcome).await? {
        outcome = build.start_without_types().await?.wait().await;
    }
    let built = results.finish_build(build.verdict(&outcome).and_then(|()| build.left_output()));
    match early {
        Some((inputs, errors)) if !built || inputs == types::generated_inputs(workspace) => {
            let passed = built && errors.is_empty();
            results.finish(CheckName::Types, errors, None);
            Ok(passed)
        }
        _ => Ok(built && check_types(build, results).await?),
    }
}
