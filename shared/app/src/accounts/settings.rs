use shopwright_protocol::{Error, Result};
use shopwright_services::github::GitHub;

use super::oidc::Provider;

/// Who gets in, and what they may connect to.
#[derive(Clone, Debug)]
pub struct AccessSettings {
    pub(crate) oidc: Option<Provider>,
    /// Anyone with an OIDC token may sign up, with no invitation.
    pub(crate) open_signup: bool,
    /// Each `host:port` that users may name although it is private, or speaks plain HTTP.
    pub(crate) trusted_hosts: Vec<String>,
    pub(crate) github_api: String,
}

impl Default for AccessSettings {
    fn default() -> Self {
        Self { oidc: None, open_signup: false, trusted_hosts: Vec::new(), github_api: GitHub::API.into() }
    }
}

impl AccessSettings {
    pub(crate) fn from_env(variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let read =
            |name| variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let oidc = match (read("SHOPWRIGHT_OIDC_ISSUER"), read("SHOPWRIGHT_OIDC_AUDIENCE")) {
            (None, None) => None,
            (Some(issuer), Some(audience)) => {
                let usual = format!("{}/.well-known/jwks.json", issuer.trim_end_matches('/'));
                Some(Provider { keys_url: read("SHOPWRIGHT_OIDC_JWKS").unwrap_or(usual), issuer, audience })
            }
            _ => {
                return Err(bad("Set both SHOPWRIGHT_OIDC_ISSUER and SHOPWRIGHT_OIDC_AUDIENCE, or neither."));
            }
        };
        let open_signup = match read("SHOPWRIGHT_SIGNUP").as_deref() {
            None | Some("closed") => false,
            Some("open") if oidc.is_some() => true,
            Some(_) => return Err(bad("Set SHOPWRIGHT_SIGNUP to `closed`, or to `open` with OIDC set up.")),
        };
        let hosts = read("SHOPWRIGHT_TRUSTED_HOSTS").unwrap_or_default().to_ascii_lowercase();
        let trusted_hosts: Vec<_> = hosts.replace(',', " ").split_whitespace().map(String::from).collect();
        let has_port =
            |host: &String| host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        if !trusted_hosts.iter().all(|host| has_port(host) && !host.contains('/')) {
            return Err(bad("Give each of SHOPWRIGHT_TRUSTED_HOSTS as host:port."));
        }
        let github_api = read("SHOPWRIGHT_GITHUB_API").unwrap_or(Self::default().github_api);
        Ok(Self { oidc, open_signup, trusted_hosts, github_api })
    }
}

fn bad(mend: &str) -> Error {
    Error::invalid("bad_setting", "The settings for users cannot be used.").hint(mend)
}
