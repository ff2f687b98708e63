//! Past deploys and the latest scan, kept as their runs end.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{Deployment, Receipt, Result, ScanReport};
use shopwright_storage::{Key, MAX_VALUE_BYTES, Range, Write};
use utoipa::ToSchema;

use crate::{App, app::now, records::project::partition};

const DEPLOYS_LAST: Duration = Duration::from_hours(400 * 24);
const DEPLOYS_LISTED: usize = 50;
/// For each of a scan's two lists, since an item of the store is limited in size. The run's receipt has them all.
const FINDINGS_BYTES: usize = MAX_VALUE_BYTES / 4;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct PastDeploy {
    run: String,
    /// Unix milliseconds.
    at: u64,
    #[serde(flatten)]
    deployment: Deployment,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct PastScan {
    /// Unix milliseconds.
    at: u64,
    report: ScanReport,
}

fn scan_key(project: &str) -> Key {
    Key::new(partition(project), "scan")
}

pub(crate) fn record(project: &str, Receipt { run, deploy, scan, .. }: &Receipt) -> Vec<Write> {
    let at = now();
    let deploy = deploy.clone().map(|deployment| {
        let key = Key::new(partition(project), format!("deploy#{at:015}#{run}"));
        Write::put(key, &PastDeploy { run: run.clone(), at, deployment }).expires_in(DEPLOYS_LAST)
    });
    let scan = scan.clone().map(|mut report| {
        for findings in [&mut report.fixed, &mut report.remaining] {
            let mut bytes = 0;
            findings.retain(|finding| {
                bytes += json!(finding).to_string().len();
                bytes <= FINDINGS_BYTES
            });
        }
        Write::put(scan_key(project), &PastScan { at, report })
    });
    deploy.into_iter().chain(scan).collect()
}

/// Newest first.
pub(crate) async fn deploys(app: &App, project: &str) -> Result<Vec<PastDeploy>> {
    app.store().list(Range::prefix(partition(project), "deploy#").reversed().limit(DEPLOYS_LISTED)).await
}

pub(crate) async fn latest_scan(app: &App, project: &str) -> Result<Option<PastScan>> {
    app.store().read(&scan_key(project)).await
}
