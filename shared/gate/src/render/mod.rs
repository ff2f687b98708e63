//! Starts the built site on a throwaway database, and loads its key pages and the changed ones.

mod database;
mod routes;
mod tour;
mod visitor;

use std::net::{Ipv4Addr, TcpListener};

use futures::future::OptionFuture;
use shopwright_protocol::{Check, CheckName, Context, Result};

pub(crate) use self::database::{Database, Variables};
pub use self::visitor::has_error_digest;
use self::{
    database::Ready,
    routes::Routes,
    tour::{Findings, Tour},
    visitor::Visitor,
};
use crate::{Process, build::Build, layout::Package, report, sandbox::Destination, verify::Results};

/// What `next start` prints once it accepts requests.
pub(crate) const READY: &str = "Ready in";
/// The port that the site believes it has during a check.
const SITE_PORT: u16 = 3000;

pub(crate) async fn check(
    build: &Build<'_>,
    changed: &[String],
    database: Option<Database>,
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
        Some(starting) => match starting.ready(changed).await {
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
        let findings = render(build, application, changed, database.as_ref()).await?;
        all.errors.extend(findings.errors);
        all.notes.extend(findings.notes);
    }
    results.finish(CheckName::Render, all.errors, (!all.notes.is_empty()).then(|| all.notes.join(" ")));
    Ok(())
}

async fn render(
    build: &Build<'_>,
    application: &Package,
    changed: &[String],
    database: Option<&Ready>,
) -> Result<Findings> {
    let (workspace, project) = (build.workspace, build.workspace.inside("project"));
    let output = build.output_of(application).unwrap_or_default();
    // Read before the server starts, while no project code can swap a file for a link.
    let mut routes =
        Routes::from_build(build.tree, application, |name| workspace.read(&format!("{output}{name}")));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("finding a port for the site")?;
    let address = listener.local_addr().context("finding a port for the site")?;
    let server = start_server(build, application, listener, SITE_PORT)?;
    routes.mark_changed(build.tree, changed);
    let visitor = Visitor::new(address, &routes.base_path, database.and_then(|it| it.admin_cookie.clone()))?;

    let visit_all = async {
        let mut tour = Tour::new(&routes, &visitor);
        tour.follow_links().await;
        let failed_queries =
            OptionFuture::from(database.map(Ready::failed_queries)).await.unwrap_or_default();
        // In other people's projects a made-up parameter may fail where no visitor ever would.
        if build.tree.contains("shopwright.json") {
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

/// `next start`, reached through `listener`, and believing that it listens on `port`.
pub(crate) fn start_server(
    build: &Build<'_>,
    application: &Package,
    listener: TcpListener,
    port: u16,
) -> Result<Process> {
    let itself = Destination::at(listener.local_addr().context("reading the site's address")?);
    let job = build.workspace.server(application, "exec next start --hostname 127.0.0.1");
    let job = build.variables.give_to(job).env("PORT", port.to_string()).reach(port, itself).serve(listener);
    build.workspace.machine.sandbox.spawn(job)
}
