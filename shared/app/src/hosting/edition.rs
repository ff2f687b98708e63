//! One commit of a project, as a host needs it: checked, validated, and with its variables.

use std::{net::SocketAddr, time::Duration};

use async_trait::async_trait;
use shopwright_gate::{Progress, has_error_digest};
use shopwright_protocol::{Check, Error, FileChanges, Migration, Result, Tree, text};
use shopwright_services::host::{Site, Subject, Variable};
use shopwright_storage::{Key, Write};
use shopwright_storefront::routes;
use url::Url;

use super::{Hosting, embedded::Purpose, needs_netlify, payments, secrets};
use crate::{
    App,
    database::ProjectDatabase,
    records::project::{Project, partition},
    repository::Repository,
    run_gate, versions,
};

/// A shop cannot sell without these. Each is checked where the project has it.
const CRITICAL_PAGES: [&str; 3] = ["/shop", "/cart", "/admin"];
const VERDICT_LASTS: Duration = Duration::from_hours(30 * 24);

pub(super) struct Edition<'a> {
    pub(super) app: &'a App,
    pub(super) project: &'a Project,
    pub(super) commit: &'a str,
    pub(super) tree: Tree,
    pub(super) is_draft: bool,
    pub(super) is_embedded: bool,
    /// Names the deploy to Stripe.
    pub(super) run: &'a str,
    pub(super) progress: Progress<'a>,
}

impl<'a> Edition<'a> {
    /// A draft on this machine, with `files` on top of the commit.
    pub(super) async fn load(
        app: &'a App,
        project: &'a Project,
        commit: &'a str,
        files: &FileChanges,
    ) -> Result<Self> {
        let tree = Repository::open(app, project).await?.tree(Some(commit)).await?.with(files);
        Ok(Self { app, project, commit, tree, is_draft: true, is_embedded: true, run: "", progress: &drop })
    }

    /// What is built. A draft also gets the script that lets the studio aim a message at a section.
    pub(super) fn source(&self) -> Tree {
        let mut tree = self.tree.clone();
        let has_source_folder =
            ["src/app/", "src/pages/"].iter().any(|routes| tree.under(routes).next().is_some());
        let hook = if has_source_folder { "src/instrumentation-client." } else { "instrumentation-client." };
        if self.is_draft && tree.under(hook).next().is_none() {
            tree.write(format!("{hook}js"), shopwright_studio::PREVIEW_SCRIPT);
        }
        tree
    }

    pub(super) fn purpose(&self) -> Purpose {
        if self.is_draft { Purpose::Preview } else { Purpose::Live }
    }

    /// Whether the site needs a database, and the owner has connected none.
    pub(super) async fn lacks_a_supabase(&self) -> Result<bool> {
        Ok(self.database().await?.is_some_and(|database| !database.is_connected()))
    }

    async fn database(&self) -> Result<Option<ProjectDatabase<'a>>> {
        let database = ProjectDatabase::of(self.app, &self.project.id).await?;
        let has_migrations = self.tree.under(Migration::FOLDER).next().is_some();
        Ok((has_migrations || database.is_connected()).then_some(database))
    }

    /// The database's socket, which a site in the sandbox is let through to.
    pub(super) async fn backend(&self) -> Result<Option<SocketAddr>> {
        let Some(database) = self.database().await? else { return Ok(None) };
        let url = Url::parse(&database.api().await?.url).ok();
        Ok(url.and_then(|url| url.authority().parse().ok()))
    }

    /// Whether the site can run here. Project code gets no network beside a key to real data.
    pub(super) async fn can_be_embedded(&self) -> Result<bool> {
        Ok(self.app.local.is_some()
            && !self.database().await?.is_some_and(|database| database.is_connected()))
    }

    /// What any host is given. The owner's secrets are not among them: they never enter the sandbox.
    pub(super) async fn variables_at(&self, url: Option<&str>) -> Result<Vec<Variable>> {
        let mut variables = vec![
            Variable::public("SHOP_MODE", if self.is_draft { "preview" } else { "live" }),
            Variable::public("SHOP_COMMIT", self.commit),
        ];
        variables.extend(url.map(|url| Variable::public("NEXT_PUBLIC_SITE_URL", url)));
        if let Some(database) = self.database().await? {
            // This gives a database that was never used its tables.
            let sql = database.sql(&self.tree).await?;
            if !self.is_draft {
                sql.catch_up(&self.tree, Hosting::load(self.app, &self.project.id).await?.live.is_some())
                    .await?;
            }
            let api = database.api().await?;
            variables.extend([
                Variable::public("NEXT_PUBLIC_SUPABASE_URL", &api.url),
                Variable::public("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY", &api.publishable_key),
                Variable::secret("SUPABASE_SECRET_KEY", api.secret_key),
            ]);
        }
        Ok(variables)
    }

    fn verdict_key(&self) -> Key {
        Key::new(partition(&self.project.id), format!("green#{}", self.commit))
    }

    async fn is_known_green(&self) -> Result<bool> {
        if self.app.store().get(&self.verdict_key()).await?.is_some() {
            return Ok(true);
        }
        let mirror = Repository::open(self.app, self.project).await?.mirror;
        let Some(entry) = mirror.log(self.commit, 1).await?.pop() else { return Ok(false) };
        let receipt = versions::receipt_of(self.app, &self.project.id, &entry).await?;
        Ok(receipt.is_some_and(|(_, receipt)| receipt.commit.as_deref() == Some(self.commit)))
    }
}

#[async_trait]
impl Subject for Edition<'_> {
    async fn check_prerequisites(&self) -> Result<()> {
        if !self.tree.contains("package.json") && !self.tree.contains("netlify.toml") {
            return Err(Error::conflict("no_project", "The repository has no project at its root.")
                .hint("Ask for a site first, or add a netlify.toml that names the application's folder."));
        }
        let Some(database) = self.database().await? else { return Ok(()) };
        match (self.is_embedded, database.is_connected()) {
            (true, true) => Err(needs_netlify("A site on your Supabase runs at Netlify, which is not connected.")),
            (false, false) => Err(Error::conflict("database_disconnected", "Netlify cannot reach the embedded database.")
                .hint("Move out first: `shopwright connect supabase` copies the catalog, settings and images to yours.")),
            _ => database.check().await,
        }
    }

    /// A draft publishes nothing, so the host's own build is proof enough.
    async fn validate(&self) -> Result<()> {
        if self.is_draft || self.is_known_green().await? {
            return Ok(());
        }
        let checks =
            run_gate(&*self.app.builder, &self.project.id, &self.tree, &self.tree, &[], self.progress)
                .await?;
        if checks.iter().any(Check::failed) {
            let errors = text::inside_fence(&Check::errors_of(&checks).join("\n"));
            let message =
                format!("This commit does not pass its checks.\n\n```\n{}\n```", text::tail(&errors, 3000));
            return Err(
                Error::invalid("not_green", message).hint("Ask for that to be mended, then deploy again.")
            );
        }
        self.app
            .store()
            .commit(vec![Write::put(self.verdict_key(), &true).expires_in(VERDICT_LASTS)])
            .await
            .map(drop)
    }

    async fn tree(&self) -> Result<Tree> {
        Ok(self.source())
    }

    async fn variables(&self, site: &Site) -> Result<Vec<Variable>> {
        let mut variables = self.variables_at(Some(&site.canonical_url)).await?;
        if !self.is_embedded {
            if !self.is_draft && routes::is_served(&self.tree, payments::WEBHOOK_PATH) {
                payments::register_webhook(self.app, &self.project.id, &site.url, self.run).await?;
            }
            variables.extend(secrets::variables(self.app, &self.project.id, self.is_draft).await?);
        }
        Ok(variables)
    }

    async fn critical_pages(&self) -> Result<Vec<String>> {
        let served = CRITICAL_PAGES.into_iter().filter(|path| routes::is_served(&self.tree, path));
        // Another project's pages of these names may rightly turn a stranger away.
        Ok(served.filter(|_| self.tree.is_on_scaffold()).map(String::from).collect())
    }

    fn threw(&self, page: &str) -> bool {
        has_error_digest(page)
    }
}
