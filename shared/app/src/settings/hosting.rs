//! The settings of deploys, scans and the checks of live sites.

use std::time::Duration;

use shopwright_protocol::Result;
use shopwright_services::{host::Pace, netlify::Netlify, stripe::Stripe};

use super::Variables;

#[derive(Clone, Debug)]
pub struct Hosting {
    pub netlify_api: String,
    pub stripe_api: String,
    pub pace: Pace,
    /// A scan reports a page that is slower than this even when it is warm.
    pub slow_page: Duration,
    pub checkup_every: Duration,
}

impl Default for Hosting {
    fn default() -> Self {
        Self {
            netlify_api: Netlify::API.into(),
            stripe_api: Stripe::API.into(),
            pace: Pace::default(),
            slow_page: Duration::from_secs(3),
            checkup_every: Duration::from_hours(1),
        }
    }
}

impl Hosting {
    pub(super) fn read(env: &Variables<'_>) -> Result<Self> {
        let Self { netlify_api, stripe_api, pace, slow_page, checkup_every } = Self::default();
        Ok(Self {
            netlify_api: env.parsed("SHOPWRIGHT_NETLIFY_API")?.unwrap_or(netlify_api),
            stripe_api: env.parsed("SHOPWRIGHT_STRIPE_API")?.unwrap_or(stripe_api),
            pace: Pace {
                iterations: env.parsed("SHOPWRIGHT_DEPLOY_ITERATIONS")?.unwrap_or(pace.iterations),
                poll: env.duration("SHOPWRIGHT_DEPLOY_POLL_SECONDS")?.unwrap_or(pace.poll),
                patience: env.duration("SHOPWRIGHT_DEPLOY_RETRY_SECONDS")?.unwrap_or(pace.patience),
                longest_build: env.duration("SHOPWRIGHT_DEPLOY_BUILD_SECONDS")?.unwrap_or(pace.longest_build),
                slowest_page: env.duration("SHOPWRIGHT_HEALTH_SECONDS")?.unwrap_or(pace.slowest_page),
            },
            slow_page: env.duration("SHOPWRIGHT_SLOW_PAGE_SECONDS")?.unwrap_or(slow_page),
            checkup_every: env.duration("SHOPWRIGHT_CHECKUP_SECONDS")?.unwrap_or(checkup_every),
        })
    }
}
