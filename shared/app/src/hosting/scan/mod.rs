//! One pass of the maintenance scan: start the site as a draft, crawl it, and work out the mechanical fixes.

mod crawl;
mod fixes;
mod page;

use shopwright_engine::ScanPass;
use shopwright_protocol::{DeployStatus, Deployment, Error, Result};
use shopwright_services::fetch::Fetcher;

use super::{edition::Edition, embedded};

pub(super) async fn in_the_sandbox(edition: &Edition<'_>) -> Result<ScanPass> {
    let site = embedded::serve(edition, "scan", None).await?;
    let address = site.address();
    pass(edition, &Fetcher::default().trusting(move |socket| socket == address), &format!("http://{address}"))
        .await
}

/// A draft that is unhealthy is what a scan is for.
pub(super) async fn of_a_draft(
    edition: &Edition<'_>,
    fetcher: &Fetcher,
    draft: Deployment,
) -> Result<ScanPass> {
    match (draft.status, &draft.url) {
        (DeployStatus::Preview | DeployStatus::Unhealthy, Some(url)) => pass(edition, fetcher, url).await,
        _ => Err(Error::conflict(
            "cannot_scan",
            format_args!("The site could not be scanned. {}", draft.message),
        )),
    }
}

async fn pass(edition: &Edition<'_>, fetcher: &Fetcher, url: &str) -> Result<ScanPass> {
    let fixed_pages =
        shopwright_storefront::routes::public_pages(&edition.tree).map(|(_, path)| path).collect();
    let survey = crawl::crawl(fetcher, url, fixed_pages, edition.app.settings.hosting.slow_page).await?;
    let fixes = fixes::mechanical(&edition.tree, &survey.findings, &survey.pages);
    Ok(ScanPass { pages: survey.pages.len() as u32, findings: survey.findings, fixes })
}
