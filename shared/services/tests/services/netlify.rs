//! Rollouts against the Netlify stand-in.

use std::time::Duration;

use async_trait::async_trait;
use shopwright_protocol::{DeployStatus, Deployment, Result, Tree};
use shopwright_services::{
    fetch::Fetcher,
    host::{Advance, Domain, Host, Pace, Rollout, Site, Subject, Surroundings, Variable},
    netlify::{DomainProgress, Netlify, NetlifySite},
};
use shopwright_standins::netlify::{self as standin, Fate};

struct Shop {
    rollout: Rollout,
    commit: String,
    tree: Tree,
    draft: bool,
}

impl Shop {
    fn version(number: u32) -> Self {
        Self::new(number, false)
    }

    fn new(number: u32, draft: bool) -> Self {
        let commit = number.to_string().repeat(40);
        let tree = Tree::from([("next.config.ts", "X-Shop-Commit")]);
        Self { rollout: Rollout::new(&format!("run-{number}"), &commit, draft), commit, tree, draft }
    }
}

#[async_trait]
impl Subject for Shop {
    async fn check_prerequisites(&self) -> Result<()> {
        Ok(())
    }

    async fn validate(&self) -> Result<()> {
        Ok(())
    }

    async fn tree(&self) -> Result<Tree> {
        Ok(self.tree.clone())
    }

    async fn variables(&self, site: &Site) -> Result<Vec<Variable>> {
        let public =
            [Variable::public("SHOP_COMMIT", &self.commit), Variable::public("SITE", &site.canonical_url)];
        Ok(public
            .into_iter()
            .chain((!self.draft).then(|| Variable::secret("KEY", "private".into())))
            .collect())
    }

    async fn critical_pages(&self) -> Result<Vec<String>> {
        Ok(vec!["/cart".to_owned()])
    }

    fn threw(&self, _: &str) -> bool {
        false
    }
}

struct World {
    netlify: standin::Netlify,
    site: NetlifySite,
    pace: Pace,
}

impl World {
    async fn new() -> Self {
        let netlify = standin::Netlify::start().await;
        let api = Netlify::new(&netlify.api_url(), standin::Netlify::TOKEN.into()).unwrap();
        let link = api.create_site("my-shop", None).await.unwrap();
        assert_eq!(api.create_site("my-shop", None).await.unwrap(), link, "a second try finds the first");
        Self {
            netlify,
            site: NetlifySite { api, link },
            pace: Pace { slowest_page: Duration::MAX, ..Pace::default() },
        }
    }

    /// With version 1 live, and the next build's fate decided.
    async fn live_then(fate: Fate) -> Self {
        let world = Self::new().await;
        assert_eq!(world.deploy(&Shop::version(1)).await.status, DeployStatus::Live);
        world.netlify.account().script.push_back(fate);
        world
    }

    /// Stores and loads the rollout between steps, as a job does, but never waits.
    async fn finish(&self, shop: &Shop, stored: &mut String) -> Deployment {
        let fetcher = Fetcher::default().trusting(|address| address.ip().is_loopback());
        let around = Surroundings { host: &self.site, subject: shop, fetcher: &fetcher, pace: self.pace };
        loop {
            let mut rollout: Rollout = serde_json::from_str(stored).unwrap();
            if let Advance::Done(deployment) = rollout.advance(&around).await {
                assert!(deployment.iterations <= 6, "{deployment:?}");
                return deployment;
            }
            *stored = serde_json::to_string(&rollout).unwrap();
        }
    }

    async fn deploy(&self, shop: &Shop) -> Deployment {
        self.finish(shop, &mut serde_json::to_string(&shop.rollout).unwrap()).await
    }

    fn published(&self) -> String {
        self.netlify.account().published.clone().unwrap()
    }
}

#[tokio::test]
async fn a_healthy_deploy_goes_live_and_a_draft_sees_none_of_its_secrets() {
    let world = World::live_then(Fate::Healthy).await;
    let live = world.deploy(&Shop::version(2)).await;
    assert_eq!((live.status, live.url.as_deref()), (DeployStatus::Live, Some(world.netlify.site_url())));
    assert_eq!(live.health.iter().map(|probe| probe.path.as_str()).collect::<Vec<_>>(), ["/", "/cart"]);

    let preview = world.deploy(&Shop::new(3, true)).await;
    assert_eq!(preview.status, DeployStatus::Preview);
    assert_ne!(preview.url, live.url);
    assert_eq!(world.published(), "deploy-2");
    let account = world.netlify.account();
    assert!(account.is_secret("KEY") && account.deploys[1].variables.contains_key("KEY"));
    assert!(!account.deploys[2].variables.contains_key("KEY"));
}

#[tokio::test]
async fn ready_is_not_live() {
    for (fate, fault) in [
        (Fate::Crashes("/"), "/ answers HTTP 500"),
        (Fate::Crashes("/cart"), "/cart answers HTTP 500"),
        (Fate::Stale, "serves commit 1111111, not commit 2222222"),
    ] {
        let world = World::live_then(fate).await;
        let deployment = world.deploy(&Shop::version(2)).await;
        assert_eq!(deployment.status, DeployStatus::RolledBack);
        assert!(deployment.message.contains(fault), "{}", deployment.message);
        assert_eq!(world.published(), "deploy-1");
    }
}

#[tokio::test]
async fn a_project_that_does_not_name_its_commit_is_stamped() {
    let world = World::new().await;
    let foreign = |number| Shop { tree: Tree::from([("package.json", "{}")]), ..Shop::version(number) };
    assert_eq!(world.deploy(&foreign(1)).await.status, DeployStatus::Live);
    world.netlify.account().script.push_back(Fate::Stale);
    assert_eq!(world.deploy(&foreign(2)).await.status, DeployStatus::RolledBack);
}

#[tokio::test]
async fn a_first_deploy_that_is_unhealthy_or_slow_says_so() {
    let mut world = World::new().await;
    world.pace.slowest_page = Duration::ZERO;
    let deployment = world.deploy(&Shop::version(1)).await;
    assert_eq!(deployment.status, DeployStatus::Unhealthy);
    assert!(
        deployment.message.contains("seconds to answer") && deployment.message.contains("no earlier deploy")
    );
}

#[tokio::test]
async fn a_login_wall_is_explained_and_not_rolled_back() {
    let world = World::live_then(Fate::Healthy).await;
    world.netlify.account().is_private = true;
    let deployment = world.deploy(&Shop::version(2)).await;
    assert_eq!(deployment.status, DeployStatus::BehindLogin);
    assert!(deployment.message.contains("make it public"));
    assert_eq!(world.published(), "deploy-2");
}

#[tokio::test]
async fn whatever_keeps_a_build_from_finishing_is_shown_and_the_old_site_stays() {
    for (fate, reason) in [
        (Fate::Fails("\u{1b}[31mModule not found: 'x'\u{1b}[0m".to_owned()), "\nModule not found: 'x'\n"),
        (Fate::Refused(400, "This version of Next.js is vulnerable"), "Next.js to be upgraded"),
        (Fate::Refused(403, "Account credit usage exceeded"), "Add credits"),
        (Fate::Stuck, "took too long"),
    ] {
        let mut world = World::live_then(fate.clone()).await;
        if fate == Fate::Stuck {
            world.pace.longest_build = Duration::ZERO;
        }
        let deployment = world.deploy(&Shop::version(2)).await;
        assert_eq!(deployment.status, DeployStatus::Failed);
        assert!(deployment.message.contains(reason), "{}", deployment.message);
        assert_eq!(world.published(), "deploy-1");
    }
}

#[tokio::test]
async fn a_locked_site_costs_no_build() {
    let world = World::live_then(Fate::Healthy).await;
    world.netlify.account().is_locked = true;
    assert!(world.deploy(&Shop::version(2)).await.message.contains("Unlock"));
    assert_eq!(world.netlify.account().deploys.len(), 1);
}

#[tokio::test]
async fn an_outage_is_tried_again_up_to_the_cap() {
    let world = World::live_then(Fate::Crashes("/")).await;
    world.netlify.account().outages = 1;
    assert_eq!(
        world.deploy(&Shop::version(2)).await.status,
        DeployStatus::RolledBack,
        "the rollback's turn is kept"
    );
    world.netlify.account().outages = 9;
    assert!(world.deploy(&Shop::version(3)).await.message.contains("max iterations reached"));
}

#[tokio::test]
async fn a_step_cut_off_after_its_upload_does_not_upload_again() {
    let world = World::live_then(Fate::Unanswered).await;
    let shop = Shop::version(2);
    let mut stored = serde_json::to_string(&shop.rollout).unwrap();
    tokio::select! {
        _ = world.finish(&shop, &mut stored) => panic!("the upload is never answered"),
        () = world.netlify.wait_for_builds(2) => {}
    }
    assert_eq!(world.finish(&shop, &mut stored).await.status, DeployStatus::Live);
    assert_eq!(world.netlify.account().deploys.len(), 2);
}

#[tokio::test]
async fn a_domain_counts_only_once_it_has_its_certificate() {
    let world = World::live_then(Fate::Healthy).await;
    let records = async |name| {
        let records = world.site.attach(&Domain::parse(name).unwrap()).await.unwrap();
        records
            .iter()
            .map(|record| format!("{} {} {}", record.kind, record.name, record.value))
            .collect::<Vec<_>>()
    };
    assert_eq!(records("example.co.uk").await, ["A @ 75.2.60.5", "CNAME www my-shop.netlify.app"]);
    assert_eq!(records("shop.example.com").await, ["CNAME shop my-shop.netlify.app"]);
    let domain = Domain::parse("shop.example.com").unwrap();
    assert!(matches!(world.site.follow(&domain).await.unwrap(), DomainProgress::WaitingForDns(_)));
    assert_eq!(world.deploy(&Shop::version(2)).await.url.as_deref(), Some(world.netlify.site_url()));

    world.netlify.account().dns_points_here = true;
    assert_eq!(world.site.follow(&domain).await.unwrap(), DomainProgress::WaitingForCertificate);
    assert_eq!(world.site.follow(&domain).await.unwrap(), DomainProgress::Active);
    assert_eq!(world.site.site().await.unwrap().canonical_url, "https://shop.example.com");
}

#[tokio::test]
async fn a_wrong_token_or_team_names_the_next_step() {
    let netlify = standin::Netlify::start().await;
    let with = |token: &str| Netlify::new(&netlify.api_url(), token.into()).unwrap();
    assert_eq!(with("wrong").create_site("a", None).await.unwrap_err().code, "netlify_denied");
    let error = with(standin::Netlify::TOKEN).create_site("a", Some("other")).await.unwrap_err();
    assert!(error.message.contains("the-team"), "{error}");
}
