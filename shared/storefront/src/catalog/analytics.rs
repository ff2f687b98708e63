//! The fixed reports. A model picks one and a period, and never writes SQL or sees a customer's row.

mod period;
mod report;

use jiff::{Timestamp, civil::Date};
pub use period::Period;
pub use report::{Figures, Report, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_protocol::Result;
use utoipa::{IntoParams, ToSchema};

use super::{Shop, sql};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Question {
    #[serde(default)]
    #[param(inline)]
    pub report: Kind,
    /// Default: last_30_days
    #[param(inline)]
    pub period: Option<Period>,
    /// YYYY-MM-DD, in place of a period
    pub from: Option<String>,
    pub to: Option<String>,
    #[param(inline)]
    pub by: Option<Grain>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ReportKind)]
pub enum Kind {
    #[default]
    Sales,
    Orders,
    TopProducts,
    Coupons,
    Bookings,
    LowStock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grain {
    Day,
    Week,
    Month,
    Year,
}

/// A question with its days settled, in the shop's time zone.
pub struct Inquiry<'a> {
    shop: &'a Shop,
    kind: Kind,
    /// `None`: since the first order.
    from: Option<Date>,
    to: Date,
    by: Grain,
}

impl Question {
    pub fn about<'a>(&self, shop: &'a Shop, now: Timestamp) -> Result<Inquiry<'a>> {
        let (from, to) = period::days(self, now.to_zoned_datetime(shop.time_zone.clone()).date())?;
        Ok(Inquiry { shop, kind: self.report, from, to, by: period::grain(self.by, from, to) })
    }
}

impl Inquiry<'_> {
    /// One `select`, whose one row is [`Figures`].
    pub fn sql(&self) -> String {
        let rows = match self.kind {
            Kind::Sales => include_str!("sql/report_sales.sql"),
            Kind::Orders => include_str!("sql/report_orders.sql"),
            Kind::TopProducts => include_str!("sql/report_top_products.sql"),
            Kind::Coupons => include_str!("sql/report_coupons.sql"),
            Kind::Bookings => include_str!("sql/report_bookings.sql"),
            Kind::LowStock => include_str!("sql/report_low_stock.sql"),
        };
        let input = json!({
            "first_day": self.from,
            "last_day": self.to,
            "grain": self.by,
            "zone": self.shop.time_zone.iana_name().unwrap_or("UTC"),
            "currency": self.shop.currency,
            "of_bookings": self.kind == Kind::Bookings,
        });
        include_str!("sql/report.sql").replace("{rows}", rows.trim_end()).replacen(
            "{input}",
            &sql::jsonb(&input),
            1,
        )
    }
}
