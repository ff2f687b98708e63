//! Netlify, as far as Shopwright uses it: one team with one site, whose builds behave as a test scripts them.
//! Every request and reply is held against Netlify's published description of its API.

mod api;
mod contract;
mod site;

use std::{
    collections::{BTreeMap, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::Router;
use contract::Contract;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use crate::Server;

/// What becomes of a build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Healthy,
    /// Ready and published, but this path answers 500.
    Crashes(&'static str),
    /// Ready and published, while the site's address goes on serving the deploy before it.
    Stale,
    /// The build fails with this log.
    Fails(String),
    /// The upload is turned away, with this status and message.
    Refused(u16, &'static str),
    /// The build starts, and its request is never answered.
    Unanswered,
    /// The build never ends.
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Deploy {
    pub id: String,
    pub title: String,
    pub draft: bool,
    pub state: &'static str,
    pub zip: Vec<u8>,
    /// The variables of its context, as they were when it was built.
    pub variables: BTreeMap<String, String>,
    fate: Fate,
    files: BTreeMap<String, Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Account {
    /// The fates of the next builds. When they run out, builds are healthy.
    pub script: VecDeque<Fate>,
    /// This many of the next uploads answer 503.
    pub outages: usize,
    pub is_private: bool,
    pub is_locked: bool,
    pub dns_points_here: bool,
    pub site_name: Option<String>,
    pub custom_domain: Option<String>,
    pub deploys: Vec<Deploy>,
    pub published: Option<String>,
    /// The deploys that were restored, in order.
    pub restored: Vec<String>,
    variables: BTreeMap<String, api::Variable>,
    certificate: Option<&'static str>,
    violations: Vec<String>,
}

struct Shared {
    account: Mutex<Account>,
    contract: Contract,
    urls: std::sync::OnceLock<Urls>,
    builds: watch::Sender<usize>,
}

struct Urls {
    site: String,
    draft: String,
    /// Plays a custom domain whose DNS still points elsewhere.
    parked: String,
}

pub struct Netlify {
    /// Those of its API.
    pub faults: crate::Faults,
    shared: Arc<Shared>,
    api: Server,
    _sites: [Server; 3],
}

impl Netlify {
    pub const TOKEN: &str = "token-for-the-netlify-stand-in";

    /// Where `tests/setup/netlify.sh` installs Netlify's own packages.
    pub fn packages() -> PathBuf {
        let cache = std::env::var_os("SHOPWRIGHT_CACHE").expect("SHOPWRIGHT_CACHE, which `./dev test` sets");
        Path::new(&cache).join("rig/netlify/node_modules")
    }

    pub async fn start() -> Self {
        let shared = Arc::new(Shared {
            account: Mutex::default(),
            contract: Contract::load(&Self::packages().join("@netlify/open-api/dist/swagger.json")),
            urls: std::sync::OnceLock::new(),
            builds: watch::Sender::new(0),
        });
        let site = Server::start(Router::new().fallback(site::published).with_state(shared.clone())).await;
        let draft =
            Server::start(Router::new().fallback(site::latest_draft).with_state(shared.clone())).await;
        let parked = Server::start(Router::new().fallback(async || "This domain is for sale.")).await;
        shared.urls.get_or_init(|| Urls {
            site: site.url.clone(),
            draft: draft.url.clone(),
            parked: parked.url.clone(),
        });
        let faults = crate::Faults::default();
        let api = Server::start(faults.around(api::router(shared.clone()))).await;
        Self { faults, shared, api, _sites: [site, draft, parked] }
    }

    pub fn api_url(&self) -> String {
        format!("{}/api/v1", self.api.url)
    }

    pub fn site_url(&self) -> &str {
        &self.shared.urls().site
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.shared.account.lock()
    }

    pub async fn wait_for_builds(&self, count: usize) {
        self.shared
            .builds
            .subscribe()
            .wait_for(|started| *started >= count)
            .await
            .expect("a running stand-in");
    }
}

impl Drop for Netlify {
    fn drop(&mut self) {
        let violations = std::mem::take(&mut self.account().violations);
        assert!(violations.is_empty() || std::thread::panicking(), "against Netlify's API: {violations:#?}");
    }
}

impl Shared {
    fn urls(&self) -> &Urls {
        self.urls.get().expect("started servers")
    }
}
