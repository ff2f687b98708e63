use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{FollowUp, Result};
use shopwright_services::host::Domain;

use super::scheduled;
use crate::{Access, Tool, Workbench};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AttachCustomDomain {
    domain: String,
}

impl Tool for AttachCustomDomain {
    const NAME: &str = "attach_custom_domain";
    const DESCRIPTION: &str = "Attach a domain that the owner has registered. They are given the DNS records; TLS and \
        canonical URLs follow by themselves.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let domain = Domain::parse(&self.domain)?;
        Ok(scheduled(bench, FollowUp::Domain(domain.as_str().into())))
    }
}
