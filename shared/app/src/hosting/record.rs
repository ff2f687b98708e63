//! What a project remembers of its site.

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use shopwright_checks::text::fold;
use shopwright_protocol::{CustomDomain, Error, Result, text};
use shopwright_services::netlify::{Netlify, NetlifySite, SiteLink};
use shopwright_storage::{Key, Sealed};
use utoipa::ToSchema;

use super::{
    checkup::{Outage, Watch},
    embedded::Purpose,
};
use crate::{
    App,
    app::now,
    records::project::{Project, partition},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hosting {
    netlify: Option<(SiteLink, Sealed)>,
    pub(crate) live: Option<Served>,
    pub(crate) preview: Option<Served>,
    pub(crate) domain: Option<CustomDomain>,
    pub(super) watch: Option<Watch>,
    pub(crate) outage: Option<Outage>,
}

/// A commit at an address.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Served {
    pub(crate) commit: String,
    pub(crate) url: String,
    /// Unix milliseconds.
    pub(crate) at: u64,
}

pub(super) fn key(project: &str) -> Key {
    Key::new(partition(project), "hosting")
}

fn token_context(project: &str) -> String {
    format!("{}/netlify", partition(project))
}

impl Hosting {
    pub(crate) async fn load(app: &App, project: &str) -> Result<Self> {
        let key = key(project);
        Ok(app.store().read(&key).await?.unwrap_or_default())
    }

    pub(super) async fn change(app: &App, project: &str, change: impl Fn(&mut Self) + Sync) -> Result<()> {
        let changed = |hosting: Option<Self>| {
            let mut hosting = hosting.unwrap_or_default();
            change(&mut hosting);
            Ok(hosting)
        };
        app.store().update(&key(project), changed).await.map(drop)
    }

    /// The site's own address at Netlify, once that is connected.
    pub(crate) fn netlify_url(&self) -> Option<&str> {
        self.netlify.as_ref().map(|(link, _)| link.own_url.as_str())
    }

    pub(super) async fn netlify(&self, app: &App, project: &str) -> Result<Option<NetlifySite>> {
        let Some((link, sealed)) = &self.netlify else { return Ok(None) };
        let token = app.storage.vault.open(&token_context(project), sealed).await?;
        Ok(Some(NetlifySite {
            api: Netlify::new(&app.settings.hosting.netlify_api, token)?,
            link: link.clone(),
        }))
    }

    /// Links the site called `site`, or else makes one. Connecting again with a new token keeps the site.
    pub(crate) async fn connect_netlify(
        app: &App,
        project: &Project,
        token: SecretString,
        team: Option<&str>,
        site: Option<&str>,
    ) -> Result<()> {
        let api = Netlify::new(&app.settings.hosting.netlify_api, token.clone())?;
        let known = Self::load(app, &project.id).await?.netlify.map(|(link, _)| link);
        let link = match (site, &known) {
            (Some(name), _) => api.find_site(name).await?.ok_or_else(|| {
                Error::not_found(
                    "no_such_site",
                    format_args!("This token reaches no Netlify site named {name:?}."),
                )
                .hint("Give the part before .netlify.app, or name none to have one made.")
            })?,
            (None, Some(link)) if api.reaches(link).await? => link.clone(),
            (None, _) => api.create_site(&site_name(project), team).await?,
        };
        let sealed = app.storage.vault.seal(&token_context(&project.id), &token).await?;
        Self::change(app, &project.id, |hosting| {
            if known.as_ref().is_some_and(|known| known.id != link.id) {
                *hosting = Self::default();
            }
            hosting.netlify = Some((link.clone(), sealed.clone()));
        })
        .await
    }

    /// Whether anything was ever published beyond this machine.
    pub(crate) fn has_launched(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| !watch.is_embedded)
    }

    pub(super) fn served(&mut self, purpose: Purpose) -> &mut Option<Served> {
        match purpose {
            Purpose::Live => &mut self.live,
            Purpose::Preview => &mut self.preview,
        }
    }

    pub(super) async fn note_served(
        app: &App,
        project: &str,
        purpose: Purpose,
        commit: &str,
        url: &str,
    ) -> Result<()> {
        let served = Served { commit: commit.into(), url: url.into(), at: now() };
        Self::change(app, project, |hosting| *hosting.served(purpose) = Some(served.clone())).await
    }
}

/// Names are shared by all of Netlify's users, so the project's id goes in too.
fn site_name(project: &Project) -> String {
    let folded = fold(&project.name);
    let words = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-");
    let slug = if slug.is_empty() { "shop" } else { text::head(&slug, 24).trim_end_matches('-') };
    format!("{slug}-{}", text::head(&project.id, 8))
}
