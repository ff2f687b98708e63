//! Where a user may point this server. Only whoever runs a local process may name its disk or its network.

use shopwright_protocol::{Error, Result};
use shopwright_services::fetch::Fetcher;
use url::Url;

use crate::{App, Settings, accounts::LOCAL_OWNER};

/// Reaches the public internet, and the sockets that the operator has listed.
pub(crate) fn fetcher(settings: &Settings) -> Fetcher {
    let listed = settings.access.trusted_hosts.clone();
    Fetcher::default().trusting(move |socket| listed.contains(&socket.to_string()))
}

impl App {
    /// Refuses a private address. Ask before each use, since a name's address can change.
    pub(crate) async fn ensure_reachable(&self, user: &str, url: &str) -> Result<()> {
        if self.trusts(user, url) {
            return Ok(());
        }
        Fetcher::default().ensure_public(url).await
    }

    /// Also insists on HTTPS: git looks the name up again, and only a certificate shows that it got the same host.
    pub(crate) async fn ensure_remote_allowed(&self, user: &str, address: &str) -> Result<()> {
        if !self.trusts(user, address) && !address.starts_with("https://") {
            return Err(Error::invalid("bad_repository", "Here a repository must have an https:// address.")
                .hint("Push it to GitHub or another host, and give that address."));
        }
        self.ensure_reachable(user, address).await
    }

    /// For an address that `user` has given.
    pub(crate) fn fetcher_for(&self, user: &str, url: &str) -> Fetcher {
        let is_trusted = self.trusts(user, url);
        Fetcher::default().trusting(move |_| is_trusted)
    }

    fn trusts(&self, user: &str, url: &str) -> bool {
        let endpoint = |url: Url| Some(format!("{}:{}", url.host()?, url.port_or_known_default()?));
        let is_listed = |endpoint: String| self.settings.access.trusted_hosts.contains(&endpoint);
        (self.local.is_some() && user == LOCAL_OWNER)
            || Url::parse(url).ok().and_then(endpoint).is_some_and(is_listed)
    }
}
