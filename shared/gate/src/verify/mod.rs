//! The order of the checks, and what overlaps with what.

mod plain;

use shopwright_protocol::{Check, CheckName, Result};

use crate::{
    Candidate,
    build::Build,
    layout::Layout,
    provide,
    render::{self, Database, Spares, Standby},
    results::Results,
    types,
    variables::Variables,
    workspace::Workspace,
};

const FAILED_ON_TYPES: [&str; 2] = ["Failed to type check", "Type error:"];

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
    if let Err(fault) = provide::packages(workspace, tree, &layout).await? {
        results.finish_build(Err(fault));
        return Ok(());
    }

    let variables = Variables::for_checks(database.as_ref().map(|it| it.destination.clone()));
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
