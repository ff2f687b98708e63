//! A build that is `next build` alone, beside which the type check and the server's start can go.

use futures::FutureExt;
use shopwright_protocol::{CheckName, Result};

use super::check_types;
use crate::{
    Process,
    build::Build,
    render::Standby,
    results::Results,
    scaffold::SharedScaffold,
    types::{self, Declarations},
};

/// Next prints this once the types of its routes are on disk.
const COMPILING: &str = "Creating an optimized production build";
/// From here on, it uses one core.
const COMPILED: &str = "Compiled successfully";

/// Checks types while Turbopack compiles, and stops the build at a type error. Which of the two finishes first
/// never changes the verdict. `render` is given the site's server, if that has started already.
pub(super) async fn check(
    build: &Build<'_>,
    render: impl AsyncFnOnce(Option<Standby>) -> Result<()>,
    results: &Results<'_>,
) -> Result<()> {
    let workspace = build.workspace;
    let before = Declarations::read(workspace);
    // A first build has none until it has compiled, and keeps both cores busy until then anyway.
    let has_declarations = workspace.read("next-env.d.ts").is_some() && !build.tree.contains("next-env.d.ts");
    let process = build.start_without_types().await?;

    let early = if has_declarations { check_early(build, &process, &before, results).await? } else { None };
    if let Some((_, errors)) = &early
        && !errors.is_empty()
        && !types::bundler_will_report(errors)
    {
        process.stop().await;
        results.finish(CheckName::Types, errors.clone(), None);
        return Ok(());
    }
    let has_a_core_to_spare = SharedScaffold::fits(build.layout) && process.wait_for(COMPILED).await.is_ok();
    let standby = has_a_core_to_spare.then(|| Standby::start(build)).transpose()?;

    let mut outcome = process.wait().await;
    if build.discard_damaged_cache(&outcome).await? {
        outcome = build.start_without_types().await?.wait().await;
    }
    let built = results.finish_build(build.verdict(&outcome).and_then(|()| build.left_output()));
    let after = Declarations::read(workspace);
    let errors = early.filter(|(declarations, _)| !built || *declarations == after).map(|(_, errors)| errors);
    if built {
        after.keep(workspace).await?;
    }
    match errors {
        Some(errors) => {
            let passed = built && errors.is_empty();
            results.finish(CheckName::Types, errors, None);
            if passed { render(standby).await } else { Ok(()) }
        }
        None if built => tokio::try_join!(check_types(build, results), render(standby)).map(drop),
        None => Ok(()),
    }
}

/// The type errors, and the declarations that they hold for. `None` if the build ends before it writes any.
async fn check_early(
    build: &Build<'_>,
    process: &Process,
    before: &Declarations,
    results: &Results<'_>,
) -> Result<Option<(Declarations, Vec<String>)>> {
    let (workspace, tree, application) = (build.workspace, build.tree, build.layout.main().1);
    let written = async || process.wait_for(COMPILING).await.ok().map(|()| Declarations::read(workspace));
    // Most changes leave the routes as they were, so the compiler starts on the last build's declarations.
    if Declarations::any_are_kept(workspace) {
        results.start(CheckName::Types);
        let are_the_same = |now: &Declarations| now.are_kept(workspace) && now.has_the_settings_of(before);
        let confirmed = async { written().await.filter(are_the_same).ok_or(()) };
        let checked = types::check_on_kept(workspace, tree, application).map(Ok);
        if let Ok((declarations, errors)) = tokio::try_join!(confirmed, checked) {
            return Ok(Some((declarations, errors?)));
        }
    }
    let Some(declarations) = written().await else { return Ok(None) };
    results.start(CheckName::Types);
    Ok(Some((declarations, types::check(workspace, tree, application).await?)))
}
