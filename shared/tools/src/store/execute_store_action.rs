use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::{Map, Value};
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Context, Error, Result, StoreAction, text};
use shopwright_storefront::catalog::{Action, ImportFile, List, Plan, Shop, import};

use super::schema;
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
        let (mut plans, mut findings) = (Vec::new(), Vec::new());
        for action in self.actions {
            match action {
                Action::List(list) => findings.push(listed(bench, &shop, list).await?),
                Action::Import(ImportFile { file, update }) => {
                    let file = bench.workshop.download(file.trim(), import::MAX_FILE_BYTES).await?;
                    let import = import::read(&file, &shop.currency)?;
                    findings.extend(import_findings(&import)?);
                    plans.push(import.plan(update, now));
                }
                change => plans.extend(Plan::of(change, &shop, now)?),
            }
        }
        let actions = rehearsed(bench, plans).await?;
        let summary = match actions.as_slice() {
            [] => "Looked at the shop's data".into(),
            [only] => only.summary.clone(),
            several => text::count(several.len(), "store action"),
        };
        let lines = actions.iter().map(|action| action.summary.clone()).chain(findings);
        let outcome = Outcome { summary, ..Outcome::saying(lines.collect::<Vec<_>>().join("\n")) };
        Ok(outcome.staging(ChangeSet { actions, ..ChangeSet::default() }))
    }
}

/// Tries the plans on the database, after what the run has staged, so that the model hears of a miss at once.
async fn rehearsed(bench: &Workbench<'_>, plans: Vec<Plan>) -> Result<Vec<StoreAction>> {
    if plans.is_empty() {
        return Ok(Vec::new());
    }
    let mut draft = bench.draft.clone();
    draft.actions.push(Plan::trial(&plans));
    let error = bench.workshop.rehearse(&draft).await.err().context("a trial did not report")?;
    Plan::after_trial(plans, &error.message, &bench.draft.actions).ok_or_else(|| match error.code.as_str() {
        "action_failed" => error.hint("None of this call's actions was staged."),
        "rehearsal_failed" => {
            error.hint("Nothing was staged. The shop's tables may have been changed: read the schema.")
        }
        _ => error,
    })
}

async fn listed(bench: &Workbench<'_>, shop: &Shop, List { of, search }: List) -> Result<String> {
    #[derive(Deserialize)]
    struct Listed {
        total: usize,
        item: Value,
    }

    if Shop::read(&bench.base).is_err() {
        return Ok("The shop is new: its rows can be listed once this change has shipped.".into());
    }
    let query = of.query(search.as_deref(), &shop.currency);
    let rows: Vec<Listed> = bench.workshop.database().await?.query(&query).await?;
    let total = rows.first().map_or(0, |row| row.total);
    let mut lines = vec![format!("{of:?}: {total} found.")];
    lines.extend(rows.iter().map(|row| row.item.to_string()));
    lines.extend((total > rows.len()).then(|| "Give `search` to see the others.".into()));
    lines.extend((!bench.draft.actions.is_empty()).then(|| "Staged actions do not show here yet.".into()));
    Ok(lines.join("\n"))
}

/// What the owner must be told of an import. It is an error if that is all there is.
fn import_findings(import: &import::Import) -> Result<Vec<String>> {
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
