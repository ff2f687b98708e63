//! A project's site as it stands, and the services behind it.

use axum::extract::State;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{CustomDomain, Error};
use shopwright_services::stripe::StripeMode;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{AppState, Response, Routes, access::OwnedProject, caller::InProject, extract::Json};
use crate::{
    App,
    alerts::{self, Alert},
    database::ProjectDatabase,
    hosting::{
        checklist::{self, LaunchStep},
        checkup::Outage,
        history::{self, PastDeploy, PastScan},
        payments,
        record::{Hosting, Served},
        secrets,
    },
    records::project::Project,
    repository,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_site))
        .routes(routes!(list_deploys))
        .routes(routes!(get_checklist))
        .routes(routes!(list_alerts))
        .routes(routes!(create_admin_link))
        .routes(routes!(connect_netlify))
        .routes(routes!(set_publishing))
        .routes(routes!(connect_stripe, disconnect_stripe))
        .routes(routes!(connect_webhook, disconnect_webhook))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum HostKind {
    Embedded,
    Netlify,
}

#[derive(Serialize, ToSchema)]
struct SiteView {
    /// Where the next deploy would go.
    host: Option<HostKind>,
    netlify_url: Option<String>,
    live: Option<Served>,
    preview: Option<Served>,
    /// `None` if the repository is empty, or does not answer.
    head: Option<String>,
    /// Whether the head is another commit than the one that is live.
    unpublished: bool,
    /// Whether anything was ever published beyond this machine. Until then, Netlify waits for the checklist.
    launched: bool,
    /// Whether a Netlify site that follows the repository may build our commits.
    commits_publish: bool,
    domain: Option<CustomDomain>,
    /// `test` or `live`.
    #[schema(value_type = Option<String>)]
    stripe: Option<StripeMode>,
    /// The host that alerts are sent to.
    webhook: Option<String>,
    outage: Option<Outage>,
    scan: Option<PastScan>,
}

async fn view(app: &App, project: &Project) -> Response<Json<SiteView>> {
    let head = async { Ok(repository::head(app, project).await.ok().and_then(|head| head.commit)) };
    let (head, hosting, secrets, webhook, scan) = tokio::try_join!(
        head,
        Hosting::load(app, &project.id),
        secrets::list(app, &project.id),
        alerts::webhook_host(app, &project.id),
        history::latest_scan(app, &project.id),
    )?;
    let netlify_url = hosting.netlify_url().map(String::from);
    let launched = hosting.has_launched();
    let Hosting { live, preview, domain, outage, .. } = hosting;
    Ok(Json(SiteView {
        host: netlify_url
            .as_ref()
            .map(|_| HostKind::Netlify)
            .or(app.local.as_ref().map(|_| HostKind::Embedded)),
        unpublished: head.as_ref().is_some_and(|head| live.as_ref().is_none_or(|live| live.commit != *head)),
        commits_publish: project.commits_publish,
        stripe: payments::mode(&secrets),
        netlify_url,
        launched,
        live,
        preview,
        head,
        domain,
        webhook,
        outage,
        scan,
    }))
}

/// Says what is live, what is previewed, and what is connected.
#[utoipa::path(get, path = "/v1/projects/{project}/site", params(("project" = String, Path)), responses((status = OK, body = SiteView)))]
async fn get_site(State(app): AppState, InProject { project, .. }: InProject) -> Response<Json<SiteView>> {
    view(&app, &project).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Publishing {
    commits_publish: bool,
}

/// Chooses whether commits leave out `[skip netlify]`, so that a Netlify site that follows the repository builds them.
#[utoipa::path(put, path = "/v1/projects/{project}/publishing", params(("project" = String, Path)), request_body = Publishing, responses((status = OK, body = SiteView)))]
async fn set_publishing(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(Publishing { commits_publish }): Json<Publishing>,
) -> Response<Json<SiteView>> {
    view(&app, &project.let_commits_publish(&app, commits_publish).await?).await
}

/// Lists the latest deploys and previews, newest first.
#[utoipa::path(get, path = "/v1/projects/{project}/deploys", params(("project" = String, Path)), responses((status = OK, body = Vec<PastDeploy>)))]
async fn list_deploys(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<PastDeploy>>> {
    Ok(Json(history::deploys(&app, &project.id).await?))
}

/// Gives the launch checklist, which is empty for a project that is not on Shopwright's scaffold.
#[utoipa::path(get, path = "/v1/projects/{project}/checklist", params(("project" = String, Path)), responses((status = OK, body = Vec<LaunchStep>)))]
async fn get_checklist(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<LaunchStep>>> {
    Ok(Json(checklist::steps(&app, &project.id, &repository::head_files(&app, &project).await?).await?))
}

/// Lists outages, recoveries and paused automations, newest first.
#[utoipa::path(get, path = "/v1/projects/{project}/alerts", params(("project" = String, Path)), responses((status = OK, body = Vec<Alert>)))]
async fn list_alerts(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<Alert>>> {
    Ok(Json(alerts::latest(&app, &project.id).await?))
}

#[derive(Serialize, ToSchema)]
struct AdminLink {
    url: String,
}

/// Gives a link into the shop's back office that makes one admin, or resets an admin's password. It is good once, for an hour.
#[utoipa::path(post, path = "/v1/projects/{project}/admin-link", params(("project" = String, Path)), responses((status = OK, body = AdminLink)))]
async fn create_admin_link(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
) -> Response<Json<AdminLink>> {
    let (hosting, head) =
        tokio::try_join!(Hosting::load(&app, &project.id), repository::head_files(&app, &project))?;
    let site = hosting.live.or(hosting.preview).filter(|_| head.is_on_scaffold()).ok_or_else(|| {
        Error::conflict("no_back_office", "The project has no site with a back office running.")
            .hint("Make a shop, and run `shopwright preview` or `shopwright deploy`.")
    })?;
    let path = ProjectDatabase::of(&app, &project.id).await?.sql(&head).await?.admin_link().await?;
    Ok(Json(AdminLink { url: format!("{}{path}", site.url.trim_end_matches('/')) }))
}

#[derive(Deserialize, ToSchema)]
struct NetlifyConnection {
    /// A personal access token.
    #[schema(value_type = String)]
    token: SecretString,
    /// The slug of the team that is to own a new site, if the token reaches several.
    team: Option<String>,
    /// The name of a site that exists. Without one, a site is made.
    site: Option<String>,
}

/// Hosts the project at Netlify from its next deploy on.
#[utoipa::path(put, path = "/v1/projects/{project}/netlify", params(("project" = String, Path)), request_body = NetlifyConnection, responses((status = OK, body = SiteView)))]
async fn connect_netlify(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(NetlifyConnection { token, team, site }): Json<NetlifyConnection>,
) -> Response<Json<SiteView>> {
    Hosting::connect_netlify(&app, &project, token, team.as_deref(), site.as_deref()).await?;
    view(&app, &project).await
}

#[derive(Deserialize, ToSchema)]
struct StripeConnection {
    /// A secret or restricted key.
    #[schema(value_type = String)]
    key: SecretString,
}

/// Seals a Stripe key. The next deploy gives it to the site, and registers the site's webhook.
#[utoipa::path(put, path = "/v1/projects/{project}/stripe", params(("project" = String, Path)), request_body = StripeConnection, responses((status = OK, body = SiteView)))]
async fn connect_stripe(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(StripeConnection { key }): Json<StripeConnection>,
) -> Response<Json<SiteView>> {
    payments::connect(&app, &project.id, &key).await?;
    view(&app, &project).await
}

/// Forgets the Stripe key. The site takes no cards after its next deploy.
#[utoipa::path(delete, path = "/v1/projects/{project}/stripe", params(("project" = String, Path)), responses((status = OK, body = SiteView)))]
async fn disconnect_stripe(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
) -> Response<Json<SiteView>> {
    secrets::delete(&app, &project.id, payments::KEY).await?;
    view(&app, &project).await
}

#[derive(Deserialize, ToSchema)]
struct WebhookConnection {
    #[schema(value_type = String)]
    url: SecretString,
}

/// Has each alert posted to an address.
#[utoipa::path(put, path = "/v1/projects/{project}/webhook", params(("project" = String, Path)), request_body = WebhookConnection, responses((status = OK, body = SiteView)))]
async fn connect_webhook(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
    Json(WebhookConnection { url }): Json<WebhookConnection>,
) -> Response<Json<SiteView>> {
    alerts::set_webhook(&app, &project, Some(&url)).await?;
    view(&app, &project).await
}

/// Stops posting alerts.
#[utoipa::path(delete, path = "/v1/projects/{project}/webhook", params(("project" = String, Path)), responses((status = OK, body = SiteView)))]
async fn disconnect_webhook(
    State(app): AppState,
    OwnedProject { project }: OwnedProject,
) -> Response<Json<SiteView>> {
    alerts::set_webhook(&app, &project, None).await?;
    view(&app, &project).await
}
