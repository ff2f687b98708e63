//! Netlify as a host. It builds from a zip of the source, so it needs no access to the repository.

mod api;
mod domains;
mod source;
mod variables;

pub use api::Netlify;
use async_trait::async_trait;
pub use domains::DomainProgress;
use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, ErrorKind, Result, text};
pub use source::source_zip;

use crate::host::{Host, Progress, Release, Site};

const LOG_TAIL_BYTES: usize = 3000;

/// What a project keeps of its site. None of it is secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteLink {
    pub id: String,
    pub account: String,
    /// The site's address at Netlify, which works whatever becomes of a custom domain.
    pub own_url: String,
}

#[derive(Clone, Debug)]
pub struct NetlifySite {
    pub api: Netlify,
    pub link: SiteLink,
}

#[derive(Deserialize)]
struct SiteRecord {
    id: String,
    name: String,
    account_id: String,
    ssl_url: String,
    custom_domain: Option<String>,
    published_deploy: Option<DeployRecord>,
}

#[derive(Deserialize)]
struct DeployRecord {
    id: String,
    state: String,
    title: Option<String>,
    locked: Option<bool>,
    error_message: Option<String>,
    deploy_ssl_url: Option<String>,
}

#[derive(Deserialize)]
struct Team {
    slug: String,
}

impl SiteRecord {
    fn own_url(&self) -> Option<String> {
        self.custom_domain.is_none().then(|| self.ssl_url.trim_end_matches('/').to_owned())
    }

    fn link(self) -> SiteLink {
        let own_url = self.own_url().unwrap_or_else(|| format!("https://{}.netlify.app", self.name));
        SiteLink { id: self.id, account: self.account_id, own_url }
    }
}

impl Netlify {
    /// The caller's site of exactly this name.
    pub async fn find_site(&self, name: &str) -> Result<Option<SiteLink>> {
        let request = self.request(Method::GET, &["sites"])?.query(&[("name", name), ("filter", "all")]);
        let sites: Vec<SiteRecord> = self.send(request).await?;
        Ok(sites.into_iter().find(|site| site.name == name).map(SiteRecord::link))
    }

    pub async fn reaches(&self, site: &SiteLink) -> Result<bool> {
        match self.get::<SiteRecord>(&["sites", &site.id]).await {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// Makes the site, unless an earlier try already has. `team` is needed when the token reaches several.
    pub async fn create_site(&self, name: &str, team: Option<&str>) -> Result<SiteLink> {
        if let Some(link) = self.find_site(name).await? {
            return Ok(link);
        }
        let teams: Vec<Team> = self.get(&["accounts"]).await?;
        let slugs: Vec<_> = teams.iter().map(|team| team.slug.as_str()).collect();
        let team = match (team, slugs.as_slice()) {
            (Some(team), _) if slugs.contains(&team) => team,
            (None, [only]) => only,
            _ => {
                let message = format!("This token's Netlify teams are: {}.", slugs.join(", "));
                return Err(
                    Error::invalid("netlify_team", message).hint("Name the one that should own the site.")
                );
            }
        };
        let request = self.request(Method::POST, &[team, "sites"])?.json(&json!({ "name": name }));
        Ok(self.send::<SiteRecord>(request).await?.link())
    }
}

impl NetlifySite {
    async fn record(&self) -> Result<SiteRecord> {
        self.api.get(&["sites", &self.link.id]).await
    }

    /// The endpoint is the one that Netlify's CLI reads; it is not in the published API, so it may be missing.
    async fn log_tail(&self, deploy: &str) -> String {
        let entries: Vec<Value> = self.api.get(&["deploys", deploy, "log"]).await.unwrap_or_default();
        let lines = entries.iter().filter_map(|entry| entry["log"].as_str().or(entry["message"].as_str()));
        let log = console::strip_ansi_codes(&lines.collect::<Vec<_>>().join("\n")).into_owned();
        text::tail(&shopwright_checks::secrets::mask(&log), LOG_TAIL_BYTES).to_owned()
    }
}

#[async_trait]
impl Host for NetlifySite {
    async fn site(&self) -> Result<Site> {
        let site = self.record().await?;
        // Netlify gives a custom domain as the site's address from the moment that it is attached.
        let (url, canonical_url) = match &site.custom_domain {
            Some(domain) if self.has_certificate(domain).await? => {
                (site.ssl_url.clone(), format!("https://{domain}"))
            }
            _ => {
                let url = site.own_url().unwrap_or_else(|| self.link.own_url.clone());
                (url.clone(), url)
            }
        };
        let locked = site.published_deploy.as_ref().is_some_and(|deploy| deploy.locked == Some(true));
        Ok(Site { url, canonical_url, locked, published: site.published_deploy.map(|deploy| deploy.id) })
    }

    async fn find(&self, title: &str) -> Result<Option<String>> {
        let request = self.api.request(Method::GET, &["sites", &self.link.id, "deploys"])?;
        let newest: Vec<DeployRecord> = self.api.send(request.query(&[("per_page", 100)])).await?;
        Ok(newest.into_iter().find(|deploy| deploy.title.as_deref() == Some(title)).map(|deploy| deploy.id))
    }

    async fn start(&self, release: Release) -> Result<String> {
        self.set_variables(&release).await?;
        let source = release.source();
        let zip = tokio::task::spawn_blocking(move || source_zip(&source)).await.context("zipping")??;
        let zip = Part::bytes(zip).file_name("source.zip").mime_str("application/zip").context("zipping")?;
        // Not `/deploys`, which would publish the zip's files as they are.
        let request = self.api.request(Method::POST, &["sites", &self.link.id, "builds"])?;
        let request = request.query(&[("title", &release.title)]).query(&[("draft", release.draft)]);
        let reply: Value = self.api.send(request.multipart(Form::new().part("zip", zip))).await?;
        // Netlify's own client also accepts the build inside a list.
        let build = reply.get(0).unwrap_or(&reply);
        match (build["deploy_id"].as_str(), build["error"].as_str()) {
            (Some(deploy), _) => Ok(deploy.to_owned()),
            (None, Some(reason)) => Err(api::refused(reason)),
            (None, None) => Err(api::unreachable("its reply named no deploy")),
        }
    }

    async fn progress(&self, deploy: &str) -> Result<Progress> {
        let record: DeployRecord = self.api.get(&["deploys", deploy]).await?;
        Ok(match record.state.as_str() {
            "ready" => {
                Progress::Ready { url: record.deploy_ssl_url.context("a ready deploy has no address")? }
            }
            "error" | "rejected" => {
                let reason = record.error_message.as_deref().unwrap_or("Netlify gave no reason.");
                let reason = shopwright_checks::secrets::mask(reason);
                Progress::Failed(format!("{reason}\n{}", self.log_tail(deploy).await).trim_end().to_owned())
            }
            _ => Progress::Building,
        })
    }

    async fn cancel(&self, deploy: &str) -> Result<()> {
        self.api.post::<Value>(&["deploys", deploy, "cancel"]).await.map(drop)
    }

    /// Not `/rollback`, which may do nothing and say nothing.
    async fn restore(&self, deploy: &str) -> Result<()> {
        match self.api.post::<Value>(&["sites", &self.link.id, "deploys", deploy, "restore"]).await {
            Err(error) if error.kind == ErrorKind::NotFound => {
                Err(error.hint("Netlify deletes old deploys. Undo the change, and deploy again."))
            }
            restored => restored.map(drop),
        }
    }
}
