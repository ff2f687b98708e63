//! Whether an address really serves a commit, and serves it well.

use std::time::Duration;

use futures::future::join_all;
use shopwright_protocol::{Probe, Result};

use super::stamp;
use crate::fetch::{Fetched, Fetcher};

const MAX_PAGE_BYTES: usize = 8 << 20;

pub struct Checkup<'a> {
    /// With no slash at its end.
    pub url: &'a str,
    /// `None` where any commit will do.
    pub commit: Option<&'a str>,
    /// The paths that must work, besides `/`.
    pub pages: &'a [String],
    pub slowest: Duration,
    /// Whether a page failed after it had answered 200.
    pub threw: &'a (dyn Fn(&str) -> bool + Sync),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    /// Visitors must sign in first, so nothing can be said of the site behind.
    BehindLogin,
    /// Healthy if no probe has a fault.
    Probed(Vec<Probe>),
}

impl Health {
    /// What is wrong with these pages, in one line. Empty if nothing is.
    pub fn faults(probes: &[Probe]) -> String {
        let faults =
            probes.iter().filter_map(|probe| Some(format!("{} {}", probe.path, probe.fault.as_ref()?)));
        faults.collect::<Vec<_>>().join("; ")
    }
}

impl Checkup<'_> {
    /// A certificate that is wrong or has expired fails the fetch itself.
    pub async fn run(&self, fetcher: &Fetcher) -> Health {
        // The first request also wakes the site's functions, so it is the one that is not timed.
        let home = match fetcher.visit(&format!("{}/", self.url), MAX_PAGE_BYTES).await {
            Ok(home) if is_login_wall(&home) => return Health::BehindLogin,
            Ok(home) if home.is_success() => home,
            broken => return Health::Probed(vec![self.judge("/", broken)]),
        };
        if let Some(commit) = self.commit
            && let served = stamp::served_commit(fetcher, self.url, &home).await
            && served.as_deref() != Some(commit)
        {
            let short = |commit: &str| commit.chars().take(7).collect::<String>();
            let instead =
                served.map_or("something else".to_owned(), |other| format!("commit {}", short(&other)));
            let fault = Some(format!("serves {instead}, not commit {}", short(commit)));
            return Health::Probed(vec![Probe { fault, ..self.judge("/", Ok(home)) }]);
        }
        let paths = ["/"].into_iter().chain(self.pages.iter().map(String::as_str));
        let probe = async |path| {
            self.judge(path, fetcher.visit(&format!("{}{path}", self.url), MAX_PAGE_BYTES).await)
        };
        Health::Probed(join_all(paths.map(probe)).await)
    }

    fn judge(&self, path: &str, fetched: Result<Fetched>) -> Probe {
        let page = match fetched {
            Ok(page) => page,
            Err(error) => {
                return Probe { path: path.to_owned(), status: None, ms: 0, fault: Some(error.message) };
            }
        };
        let fault = if !page.is_success() {
            Some(format!("answers HTTP {}", page.status))
        } else if page.elapsed > self.slowest {
            Some(format!("takes {:.1} seconds to answer", page.elapsed.as_secs_f32()))
        } else {
            (self.threw)(&String::from_utf8_lossy(&page.body)).then(|| "throws an error as it renders".into())
        };
        Probe { path: path.to_owned(), status: Some(page.status), ms: page.elapsed.as_millis() as u64, fault }
    }
}

/// Netlify does not document the form of its wall, so each form that a wall can take counts.
fn is_login_wall(page: &Fetched) -> bool {
    let is_from_the_site = page.header(stamp::HEADER).is_some();
    let is_netlify = page.url.host_str().is_some_and(|host| host.ends_with(".netlify.com"));
    is_netlify || (matches!(page.status, 401 | 403) && !is_from_the_site)
}
