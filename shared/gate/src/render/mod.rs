//! Starts the built site on a throwaway database, and loads its key pages and the changed ones.

mod database;
mod routes;
pub(crate) mod server;
mod spares;
mod tour;
mod visitor;

use futures::future::OptionFuture;
use shopwright_protocol::{Check, CheckName, Result};

pub use self::visitor::has_error_digest;
pub(crate) use self::{database::Database, server::Standby, spares::Spares};
use self::{
    database::Ready,
    routes::Routes,
    server::Server,
    tour::{Findings, Tour},
    visitor::Visitor,
};
use crate::{build::Build, layout::Package, report, results::Results};

pub(crate) async fn check(
    build: &Build<'_>,
    changed: &[String],
    database: Option<&mut Database>,
    mut standby: Option<Standby>,
    results: &Results<'_>,
) -> Result<()> {
    results.start(CheckName::Render);
    let is_export = |it: &Package| build.workspace.find(&it.path(".next/export-detail.json")).is_some();
    let served: Vec<_> = build.layout.applications().filter(|application| !is_export(application)).collect();
    if served.is_empty() {
        results.record(Check::skipped(
            CheckName::Render,
            "A static export has no server: the build rendered every page.",
        ));
        return Ok(());
    }
    let database = match database {
        Some(starting) => match starting.ready().await {
            Ok(ready) => Some(ready),
            Err(verdict) => {
                results.record(verdict);
                return Ok(());
            }
        },
        None => None,
    };

    let mut all = Findings::default();
    for application in served {
        let server = match OptionFuture::from(standby.take().map(Standby::release)).await.flatten() {
            Some(server) => server,
            None => Server::start(build, application)?,
        };
        let findings = render(build, application, server, changed, database).await?;
        all.errors.extend(findings.errors);
        all.notes.extend(findings.notes);
    }
    results.finish(CheckName::Render, all.errors, (!all.notes.is_empty()).then(|| all.notes.join(" ")));
    Ok(())
}

async fn render(
    build: &Build<'_>,
    application: &Package,
    Server { process: server, address }: Server,
    changed: &[String],
    database: Option<&Ready>,
) -> Result<Findings> {
    let (workspace, project) = (build.workspace, build.workspace.inside("project"));
    let output = build.output_of(application).unwrap_or_default();
    let mut routes =
        Routes::from_build(build.tree, application, |name| workspace.read(&format!("{output}{name}")));
    routes.mark_changed(build.tree, changed);
    let visitor = Visitor::new(address, &routes.base_path, database.and_then(|it| it.admin_cookie.clone()))?;

    let visit_all = async {
        let mut tour = Tour::new(&routes, &visitor);
        tour.follow_links().await;
        let failed_queries =
            OptionFuture::from(database.map(Ready::failed_queries)).await.unwrap_or_default();
        // In other people's projects a made-up parameter may fail where no visitor ever would.
        if build.tree.is_on_scaffold() {
            tour.guess_the_rest().await;
        }
        let mut findings = tour.findings(&server, &project).await;
        findings.errors.extend(failed_queries);
        findings
    };
    let findings = tokio::select! {
        biased;
        outcome = server.wait() => {
            let error = format!("The server stopped.\n{}", report::failure(&outcome, &project));
            Findings { errors: vec![error], notes: Vec::new() }
        }
        findings = visit_all => findings,
    };
    server.stop().await;
    Ok(findings)
}
