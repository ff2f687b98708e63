//! A site's custom domain: its DNS records and its certificate.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::{DnsRecord, Error, ErrorKind, Result};

use super::{NetlifySite, SiteRecord};
use crate::host::Domain;

/// Netlify's load balancer, for the root of a zone, where DNS allows no CNAME.
const APEX_ADDRESS: &str = "75.2.60.5";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DomainProgress {
    /// With Netlify's words on what it finds in DNS.
    WaitingForDns(String),
    WaitingForCertificate,
    Active,
}

#[derive(Deserialize)]
struct Certificate {
    state: String,
    #[serde(default)]
    domains: Vec<String>,
}

impl NetlifySite {
    /// Makes `domain` the site's own, and gives the records that its owner must add to the zone.
    pub async fn attach(&self, domain: &Domain) -> Result<Vec<DnsRecord>> {
        let request = self.api.request(Method::PATCH, &["sites", &self.link.id])?;
        let site: SiteRecord =
            self.api.send(request.json(&json!({ "custom_domain": domain.as_str() }))).await?;
        let record = |kind: &str, name: &str, value: &str| DnsRecord {
            kind: kind.to_owned(),
            name: name.to_owned(),
            value: value.to_owned(),
        };
        let target = format!("{}.netlify.app", site.name);
        Ok(match domain.subdomain() {
            // Netlify serves these two as a pair, and certifies them together.
            None | Some("www") => vec![record("A", "@", APEX_ADDRESS), record("CNAME", "www", &target)],
            Some(subdomain) => vec![record("CNAME", subdomain, &target)],
        })
    }

    /// Looks once, and asks for a certificate if none is on its way. Netlify checks DNS as it is asked.
    pub async fn follow(&self, domain: &Domain) -> Result<DomainProgress> {
        if self.record().await?.custom_domain.as_deref() != Some(domain.as_str()) {
            return Err(Error::conflict(
                "domain_detached",
                format!("{domain} is no longer attached to the site."),
            )
            .hint("Attach it again if that is a mistake."));
        }
        if self.has_certificate(domain.as_str()).await? {
            return Ok(DomainProgress::Active);
        }
        match self.api.post::<Value>(&["sites", &self.link.id, "ssl"]).await {
            Ok(_) => Ok(DomainProgress::WaitingForCertificate),
            // The same status means that a certificate exists, which Netlify extends by itself.
            Err(error)
                if error.code == "netlify_refused" && error.message.contains("existing certificate") =>
            {
                Ok(DomainProgress::WaitingForCertificate)
            }
            Err(error) if error.code == "netlify_refused" => Ok(DomainProgress::WaitingForDns(error.message)),
            Err(error) => Err(error),
        }
    }

    pub(super) async fn has_certificate(&self, domain: &str) -> Result<bool> {
        let certificate: Option<Certificate> = match self.api.get(&["sites", &self.link.id, "ssl"]).await {
            Err(error) if error.kind == ErrorKind::NotFound => None,
            found => found?,
        };
        let wildcard = domain.split_once('.').map(|(_, parent)| format!("*.{parent}"));
        let covers = |name: &String| name == domain || Some(name) == wildcard.as_ref();
        let is_ready = |state: &str| matches!(state, "issued" | "custom");
        Ok(certificate.is_some_and(|found| is_ready(&found.state) && found.domains.iter().any(covers)))
    }
}
