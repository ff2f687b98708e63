//! The shop's rows from outside a run: importing a file, a report for a chart, and `<store_info>`.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::{Context, Result, Tree};
use shopwright_storefront::catalog::{
    Currency, Inventory, Shop,
    analytics::{Question, Report},
    import::{self, Import},
};
use utoipa::{IntoParams, ToSchema};

use crate::{
    App, admit, attachments, database::ProjectDatabase, records::project::Project, repository::head_files,
};

/// The counts are a courtesy to the model, so a slow database does not hold a message up for them.
const INVENTORY_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(crate) struct ImportOptions {
    /// Only read the file.
    dry_run: bool,
    /// Products that the shop has take the file's text, prices and stock, once the owner approves.
    update: bool,
    /// The `url` of an upload, in place of a body.
    file: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Importing {
    #[serde(flatten)]
    import: Import,
    currency: String,
    /// The run that adds the products. None for a dry run, or if no row could be read.
    run: Option<String>,
}

pub(crate) async fn import(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    options: ImportOptions,
    body: Bytes,
) -> Result<Importing> {
    let head = head_files(app, project).await?;
    let currency = match Shop::read(&head) {
        Err(error) if options.dry_run && error.code == "no_shop" => Currency::undecided(),
        shop => shop?.currency,
    };
    let file = match &options.file {
        Some(url) => attachments::original(app, &project.id, url).await?,
        None => body,
    };
    let (bytes, unit) = (file.clone(), currency.clone());
    let import = tokio::task::spawn_blocking(move || import::read(&bytes, &unit))
        .await
        .context("reading a file")??;

    let mut run = None;
    if !options.dry_run && !import.products.is_empty() {
        let file = attachments::keep(app, &project.id, file).await?;
        let arguments = json!({"actions": [{"action": "import", "file": file, "update": options.update}]});
        run = Some(admit::tool(app, user, project, "execute_store_action", arguments.to_string()).await?);
    }
    Ok(Importing { import, currency: currency.to_string(), run })
}

pub(crate) async fn report(app: &App, project: &Project, question: &Question) -> Result<Report> {
    let head = head_files(app, project).await?;
    let shop = Shop::read(&head)?;
    let inquiry = question.about(&shop, Timestamp::now())?;
    let database = ProjectDatabase::of(app, &project.id).await?.sql(&head).await?;
    inquiry.report(database.query(&inquiry.sql()).await?)
}

/// What the catalog holds, if the project has one yet. It needs no files, so it can be asked while they load.
pub(crate) async fn inventory(database: &ProjectDatabase<'_>) -> Option<Inventory> {
    if !database.exists() {
        return None;
    }
    let count = async { database.as_it_is().await.ok()?.query(Inventory::QUERY).await.ok()?.pop() };
    tokio::time::timeout(INVENTORY_PATIENCE, count).await.ok()?
}

pub(crate) fn store_info(tree: &Tree, inventory: Option<&Inventory>) -> Option<String> {
    Shop::read(tree).ok().map(|shop| shop.info(inventory))
}
