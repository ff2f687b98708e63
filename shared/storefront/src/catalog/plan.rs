//! Turns a store action into SQL, and says whether the owner must approve it first.

mod deletion;
mod products;
mod rows;
mod table;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result, StoreAction};

use super::{Action, Currency, Shop, sql};

const EFFECTS: &str = "effects: ";
/// Starts the SQL of an action that sets one product's price, so that a run's can be counted.
const PRICE_MARK: &str = "-- Sets a price.\n";

/// One action, checked and ready to stage.
#[derive(Clone, Debug)]
pub struct Plan {
    pub summary: String,
    pub risk: Risk,
    pub(super) statements: String,
    pub(super) input: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    None,
    /// Harmless alone, but many in one run are a bulk repricing.
    SetsOnePrice,
    /// Deletes or rewrites rows of this table in bulk.
    NeedsApproval(&'static str),
}

/// What an action did in a rehearsal.
#[derive(Clone, Debug, Deserialize)]
pub struct Effect {
    pub rows: u64,
    pub remark: Option<String>,
}

impl Plan {
    /// `now` is when any stock count in the action was true. `None` for a list and an import, which need I/O.
    pub fn of(action: Action, shop: &Shop, now: Timestamp) -> Result<Option<Self>> {
        let currency = &shop.currency;
        let plan = match action {
            Action::List(_) | Action::Import(_) => return Ok(None),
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

    /// The action to rehearse, before its effect is known.
    pub fn trial(&self) -> StoreAction {
        let mark = if self.risk == Risk::SetsOnePrice { PRICE_MARK } else { "" };
        StoreAction {
            summary: self.summary.clone(),
            sql: mark.to_owned() + &sql::block(&self.statements, &self.input),
        }
    }

    /// The action to stage. One that needs approval fails rather than touch more rows than the owner saw.
    pub fn staged(mut self, effect: &Effect) -> StoreAction {
        if let Risk::NeedsApproval(_) = self.risk {
            self.input["approved_rows"] = json!(effect.rows);
        }
        if let Some(remark) = &effect.remark {
            self.summary = format!("{} ({remark})", self.summary);
        }
        self.trial()
    }

    pub fn sets_one_price(action: &StoreAction) -> bool {
        action.sql.starts_with(PRICE_MARK)
    }
}

impl Effect {
    /// Goes last in a rehearsal, and fails it with the effects of the `count` actions before it.
    pub fn probe(count: usize) -> StoreAction {
        let effects = format!(
            "jsonb_path_query_array(current_setting('shopwright.effects')::jsonb, '$[last - {} to last]')",
            count.saturating_sub(1)
        );
        let sql = format!(
            "do $probe$ begin raise sqlstate 'SW001' using message = '{EFFECTS}' || {effects}; end $probe$;"
        );
        StoreAction { summary: "Count the rows".into(), sql }
    }

    /// The effects in a rehearsal's error, if it came from the probe.
    pub fn read(message: &str) -> Option<Vec<Self>> {
        let (_, effects) = message.split_once(EFFECTS)?;
        serde_json::Deserializer::from_str(effects).into_iter().next()?.ok()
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
