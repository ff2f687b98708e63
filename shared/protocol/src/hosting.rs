//! What a run does after its commit, and what came of it: scans, domains, previews and deploys.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::text;

/// Work that a tool schedules for after the run's commit. It is done in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FollowUp {
    Scan,
    Domain(String),
    Preview,
    Deploy {
        /// Even with steps of the launch checklist open.
        anyway: bool,
    },
    /// Of the commit that is live, with today's variables and address.
    Redeploy,
}

impl FollowUp {
    pub fn publishes(&self) -> bool {
        matches!(self, Self::Deploy { .. } | Self::Redeploy)
    }

    /// Whether it changes what visitors get.
    pub fn is_public(&self) -> bool {
        self.publishes() || matches!(self, Self::Domain(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeployStatus {
    /// The host says ready, and the address serves this commit.
    Live,
    /// A draft that answers at an address of its own.
    Preview,
    /// Built, but the host asks visitors to sign in, so its health is unknown.
    BehindLogin,
    /// It was published and found unhealthy, and the previous deploy is back.
    RolledBack,
    /// It is unhealthy, and there was nothing to go back to.
    Unhealthy,
    /// Nothing was published.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Deployment {
    pub status: DeployStatus,
    /// A preview, which was never meant to be published.
    pub draft: bool,
    pub commit: Option<String>,
    pub url: Option<String>,
    /// What happened, and what to do next.
    pub message: String,
    pub health: Vec<Probe>,
    pub iterations: u32,
}

impl Deployment {
    pub fn succeeded(&self) -> bool {
        matches!(self.status, DeployStatus::Live | DeployStatus::Preview | DeployStatus::BehindLogin)
    }
}

/// One page's health.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Probe {
    pub path: String,
    /// `None` when nothing answered.
    pub status: Option<u16>,
    pub ms: u64,
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct DnsRecord {
    #[serde(rename = "type")]
    pub kind: String,
    /// Within the zone; `@` is the zone itself.
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DomainStatus {
    WaitingForDns,
    WaitingForCertificate,
    Active,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CustomDomain {
    pub name: String,
    pub status: DomainStatus,
    pub records: Vec<DnsRecord>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Visitors run into it.
    Error,
    /// It costs visitors, through search, sharing or speed.
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    RenderError,
    BrokenLink,
    BrokenImage,
    NoTitle,
    NoDescription,
    NoCanonical,
    NoOpenGraph,
    NoStructuredData,
    BadStructuredData,
    NoHeading,
    NoLanguage,
    NoAltText,
    NoSitemap,
    NoRobots,
    SlowPage,
    HeavyPage,
    HeavyImage,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct SiteFinding {
    pub severity: Severity,
    pub page: String,
    pub fault: Fault,
    /// The link or image at fault, where there is one.
    pub subject: Option<String>,
    pub message: String,
}

/// An address in a page can be of any length.
const MAX_FINDING_BYTES: usize = 2000;

impl SiteFinding {
    pub fn new(page: &str, fault: Fault, message: impl fmt::Display) -> Self {
        let stops_visitors = matches!(fault, Fault::RenderError | Fault::BrokenLink | Fault::BrokenImage);
        let severity = if stops_visitors { Severity::Error } else { Severity::Warning };
        Self {
            severity,
            page: page.to_owned(),
            fault,
            subject: None,
            message: text::head(&message.to_string(), MAX_FINDING_BYTES).into(),
        }
    }

    #[must_use]
    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(text::head(subject, MAX_FINDING_BYTES).into()), ..self }
    }

    /// The message is left out: it holds measurements, which differ from one scan to the next.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.page, self.fault, &self.subject) == (&other.page, other.fault, &other.subject)
    }
}

impl fmt::Display for SiteFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{} ({severity}): {}", self.page, self.message)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ScanReport {
    pub pages: u32,
    /// Found at first, and gone when the committed fixes were scanned.
    pub fixed: Vec<SiteFinding>,
    pub remaining: Vec<SiteFinding>,
    pub iterations: u32,
}
