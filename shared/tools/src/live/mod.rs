//! The tools for going live, staying healthy and going back.

mod attach_custom_domain;
mod deploy_site;
mod maintenance_scan;
mod propose_automation;
mod restore_version;

pub use restore_version::Restoration;
use shopwright_engine::Outcome;
use shopwright_protocol::FollowUp;

use crate::{Definition, Workbench};

pub(crate) static TOOLS: [Definition; 5] = [
    Definition::of::<deploy_site::DeploySite>(),
    Definition::of::<maintenance_scan::MaintenanceScan>(),
    Definition::of::<attach_custom_domain::AttachCustomDomain>(),
    Definition::of::<restore_version::RestoreVersion>(),
    Definition::of::<propose_automation::ProposeAutomation>(),
];

fn scheduled(bench: &Workbench<'_>, follow_up: FollowUp) -> Outcome {
    // A direct caller waits for the result, and needs no promise of one.
    let text = if bench.direct {
        ""
    } else {
        "scheduled. It follows your commit, and its result goes straight to the owner: do not guess at it."
    };
    Outcome {
        text: text.into(),
        summary: "Scheduled".into(),
        follow_up: Some(follow_up),
        ..Outcome::default()
    }
}
