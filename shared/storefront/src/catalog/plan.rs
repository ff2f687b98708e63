//! Turns a store action into SQL, and says whether the owner must approve it first.

mod deletion;
mod products;
mod rows;
mod table;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result, StoreAction};

use super::{Action, Currency, Shop, sql};

/// More prices than this, set one by one in a run, are a bulk repricing.
const MAX_PRICES_UNASKED: usize = 5;
/// Starts the SQL of an action, once for each price that it sets, so that a run's can be counted.
const PRICE_MARK: &str = "-- Sets a price.\n";
const ROWS_MARK: &str = "rows: ";

/// One action, checked but not yet tried on the database.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) summary: String,
    pub(super) risk: Risk,
    pub(super) statements: String,
    pub(super) input: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Risk {
    None,
    SetsPrices,
    /// Deletes rows, or rewrites them in bulk.
    NeedsApproval,
}

impl Plan {
    /// `now` is when any stock count in the action was true. `None` for those that need I/O.
    pub fn of(action: Action, shop: &Shop, now: Timestamp) -> Result<Option<Self>> {
        let currency = &shop.currency;
        let plan = match action {
            Action::List(_) | Action::Import(_) | Action::CopyImages(_) | Action::AddPhotos(_) => {
                return Ok(None);
            }
            Action::AddProduct(it) => products::add(it, currency),
            Action::UpdateProduct(it) => products::update(it),
            Action::AddVariants(it) => products::add_variants(it, currency),
            Action::UpdateVariant(it) => products::update_variant(it, currency, now),
            Action::Reprice(it) => products::reprice(it),
            Action::SaveCategory(it) => rows::category(it),
            Action::SaveCoupon(it) => rows::coupon(it, shop),
            Action::SaveShipping(it) => rows::shipping(it, currency),
            Action::SavePost(it) => rows::post(it),
            Action::SavePolicy(it) => rows::policy(it),
            Action::SaveService(it) => rows::service(it, currency),
            Action::SetHours(it) => rows::hours(it),
            Action::UpdateSettings(it) => rows::settings(it),
            Action::Delete(it) => deletion::plan(it),
        };
        plan.map(Some)
    }

    pub(super) fn new(summary: String, statements: &str, input: Value) -> Self {
        Self { summary, risk: Risk::None, statements: sql::expand(statements), input }
    }

    /// What each plan of a trial has to remark, such as how many products were new.
    pub const REMARKS: &str =
        "select jsonb_array_elements(current_setting('shopwright.remarks')::jsonb) as remark";

    /// An action that runs `plans` and then fails, so that nothing of it stays. If they all worked, its error
    /// holds the rows that `select` found after them.
    pub fn trial(plans: &[Self], select: &str) -> StoreAction {
        let blocks: String = plans.iter().map(|plan| sql::block(&plan.statements, &plan.input)).collect();
        let sql = format!(
            "set local shopwright.remarks = '[]';\n{blocks}do $action$ begin
              raise sqlstate 'SW001' using message = '{ROWS_MARK}' || (select coalesce(json_agg(it), '[]') from ({select}) it);
            end $action$;"
        );
        StoreAction { summary: "A store action".into(), sql, needs_approval: false }
    }

    /// `None` if a trial's `error` is a real one.
    pub fn rows_of_trial<T: DeserializeOwned>(error: &str) -> Option<Vec<T>> {
        serde_json::from_str(error.strip_prefix(ROWS_MARK)?).ok()
    }

    /// The actions to stage after those in `staged`, given the rows of [`REMARKS`](Self::REMARKS).
    pub fn after_trial(plans: Vec<Self>, remarks: &[Value], staged: &[StoreAction]) -> Vec<StoreAction> {
        let tried = Vec::from_iter(plans.into_iter().zip(remarks.iter().map(|row| row["remark"].as_str())));
        let marks = |action: &StoreAction| {
            action.sql.split_inclusive('\n').take_while(|line| *line == PRICE_MARK).count()
        };
        let prices = staged.iter().map(marks).sum::<usize>()
            + tried.iter().map(|(plan, remark)| plan.prices_set(*remark)).sum::<usize>();
        let action = |(plan, remark): (Self, Option<&str>)| {
            let needs_approval = match plan.risk {
                Risk::None => false,
                Risk::SetsPrices => prices > MAX_PRICES_UNASKED,
                Risk::NeedsApproval => true,
            };
            StoreAction {
                sql: PRICE_MARK.repeat(plan.prices_set(remark)) + &sql::block(&plan.statements, &plan.input),
                summary: remark.map_or(plan.summary.clone(), |remark| format!("{} ({remark})", plan.summary)),
                needs_approval,
            }
        };
        tried.into_iter().map(action).collect()
    }

    /// `update_variant.sql` remarks "all 40 variants".
    fn prices_set(&self, remark: Option<&str>) -> usize {
        let variants = remark.and_then(|remark| remark.split(' ').nth(1)?.parse().ok());
        if self.risk == Risk::SetsPrices { variants.unwrap_or(1) } else { 0 }
    }
}

fn bad_action(message: impl std::fmt::Display) -> Error {
    Error::invalid("bad_action", message).hint("Nothing was staged. Mend it and call again.")
}

fn required(field: &str, text: String) -> Result<String> {
    match text.trim() {
        "" => Err(bad_action(format_args!("`{field}` is empty"))),
        text => Ok(text.to_owned()),
    }
}

fn minor(amount: Option<f64>, currency: &Currency) -> Result<Option<i64>> {
    amount.map(|amount| currency.minor_of(amount)).transpose()
}

fn image_address(url: &str) -> Result<()> {
    let is_address = ["https://", "http://", "/"].iter().any(|start| url.starts_with(start));
    is_address.then_some(()).ok_or_else(|| bad_action(format_args!("{url:?} is not the address of an image")))
}

/// The fields that an action sets, for its summary.
fn fields_set(fields: &Value) -> Result<String> {
    let is_set = |value: &Value| !value.is_null() && *value != json!([]);
    let set = fields.as_object().into_iter().flatten().filter(|(_, value)| is_set(value));
    let names: Vec<String> = set.map(|(name, _)| name.trim_end_matches("_minor").replace('_', " ")).collect();
    if names.is_empty() { Err(bad_action("The action sets no field")) } else { Ok(names.join(", ")) }
}
