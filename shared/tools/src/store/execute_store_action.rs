use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::{Map, Value};
use shopwright_engine::Outcome;
use shopwright_protocol::{Error, Result, text};
use shopwright_storefront::catalog::{Action, ImportFile, List, Plan, Shop, import};

use super::{schema, staging::Staging};
use crate::{Access, Tool, Workbench};

const MAX_ACTIONS: usize = 50;
const MAX_PROBLEMS_SHOWN: usize = 30;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ExecuteStoreAction {
    #[serde(deserialize_with = "without_nulls")]
    #[schemars(schema_with = "schema::actions")]
    actions: Vec<Action>,
}

impl Tool for ExecuteStoreAction {
    const NAME: &str = "execute_store_action";
    const DESCRIPTION: &str = "List or change the shop's data; no code or deploy needed. `product` is a name or \
        SKU. Amounts are in major units, long text is Markdown. save_* adds, or changes only the fields given. \
        Deleting and bulk repricing wait for approval: send them last.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        if !(1..=MAX_ACTIONS).contains(&self.actions.len()) {
            return Err(Error::invalid(
                "bad_action",
                format_args!("Send 1 to {MAX_ACTIONS} actions in a call."),
            )
            .hint("Many products are quicker to import from a spreadsheet."));
        }
        let (shop, now) = (Shop::read(&bench.tree)?, Timestamp::now());
        let mut staging = Staging::on(bench);
        for action in self.actions {
            match action {
                Action::List(list) => {
                    let rows = listed(&staging, &shop, list).await?;
                    staging.findings.push(rows);
                }
                Action::Import(ImportFile { file, update }) => {
                    let file = bench.workshop.download(file.trim(), import::MAX_FILE_BYTES).await?;
                    let import = import::read(&file, &shop.currency)?;
                    staging.findings.extend(import_findings(&import, bench.direct)?);
                    staging.plans.push(import.plan(update, now));
                }
                Action::CopyImages(which) => staging.copy_images(which).await?,
                Action::AddPhotos(photos) => staging.add_photos(photos).await?,
                change => staging.plans.extend(Plan::of(change, &shop, now)?),
            }
        }
        staging.finish().await
    }
}

async fn listed(staging: &Staging<'_>, shop: &Shop, List { of, search }: List) -> Result<String> {
    #[derive(Deserialize)]
    struct Listed {
        total: usize,
        item: Value,
    }

    let rows: Vec<Listed> = staging.peek(&of.query(search.as_deref(), &shop.currency)).await?;
    let total = rows.first().map_or(0, |row| row.total);
    let mut lines = vec![format!("{of:?}: {total} found.")];
    lines.extend(rows.iter().map(|row| row.item.to_string()));
    lines.extend((total > rows.len()).then(|| "Give `search` to see the others.".into()));
    Ok(lines.join("\n"))
}

/// What the owner must be told of an import. It is an error if that is all there is.
fn import_findings(import: &import::Import, direct: bool) -> Result<Vec<String>> {
    let mut lines: Vec<String> =
        import.problems.iter().take(MAX_PROBLEMS_SHOWN).map(ToString::to_string).collect();
    if import.products.is_empty() {
        return Err(Error::invalid(
            "no_products",
            format_args!("No row could be imported.\n{}", lines.join("\n")),
        )
        .hint("Mend those rows and send the file again."));
    }
    if !lines.is_empty() {
        let rows = text::count(import.problems.len(), "row");
        lines.insert(0, format!("Left out: {rows}. Importing the mended file adds just those."));
    }
    lines.extend(import.notes.iter().cloned());
    if !direct && import.products.iter().any(|product| !product.images.is_empty()) {
        lines.push("Its images are still at their old addresses: call copy_images next.".into());
    }
    if !direct && !import.photos.is_empty() {
        lines.push("It names photo files, which `shopwright import FILE FOLDER` or /admin can add.".into());
    }
    Ok(lines)
}

/// The schema offers every action the fields of all, and some models fill those of the others with null.
fn without_nulls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Action>, D::Error> {
    let read = |(index, mut fields): (usize, Map<String, Value>)| {
        fields.retain(|_, value| !value.is_null());
        Action::deserialize(Value::Object(fields))
            .map_err(|why| D::Error::custom(format_args!("number {}: {why}", index + 1)))
    };
    Vec::deserialize(deserializer)?.into_iter().enumerate().map(read).collect()
}
