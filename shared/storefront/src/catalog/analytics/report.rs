//! A report's figures, for a chart, and the words that the owner reads.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Result, text};
use utoipa::ToSchema;

use super::{Grain, Inquiry, Kind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ReportRow)]
pub struct Row {
    /// The first day of a period, a status, a product, a coupon or a service.
    pub label: String,
    /// Orders, units sold, bookings, or units in stock.
    pub count: u64,
    pub amount_minor: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    pub rows: Vec<Row>,
    /// The period's confirmed and shipped orders.
    pub orders: u64,
    /// Their totals, with tax and shipping, less refunds.
    pub revenue_minor: i64,
    /// The figures are of test orders or bookings, since there is no real one yet.
    pub is_test: bool,
    /// Sales that are left out because they were paid in another currency.
    pub in_other_currencies: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Report {
    pub report: Kind,
    /// Absent for all time.
    pub from: Option<String>,
    pub to: String,
    pub by: Grain,
    pub currency: String,
    /// Amounts are in minor units: divide by ten to this power.
    pub decimals: u32,
    #[serde(flatten)]
    pub figures: Figures,
    /// The same in Markdown.
    pub text: String,
}

impl Inquiry<'_> {
    /// `rows` is what [`Inquiry::sql`] selected.
    pub fn report(&self, mut rows: Vec<Figures>) -> Result<Report> {
        let figures = rows.pop().context("a report has no figures")?;
        Ok(Report {
            report: self.kind,
            from: self.from.map(|day| day.to_string()),
            to: self.to.to_string(),
            by: self.by,
            currency: self.shop.currency.to_string(),
            decimals: self.shop.currency.decimals(),
            text: self.wording(&figures),
            figures,
        })
    }

    fn wording(&self, figures: &Figures) -> String {
        let money = |minor| self.shop.currency.format(minor);
        let days = match self.from {
            Some(from) if from == self.to => format!("on {from}"),
            Some(from) => format!("from {from} to {}", self.to),
            None => format!("up to {}", self.to),
        };
        let total = || figures.rows.iter().map(|row| row.count as usize).sum::<usize>();
        let sales = format!(
            "{} from {}",
            money(figures.revenue_minor),
            text::count(figures.orders as usize, "order")
        );
        let (headline, columns) = match self.kind {
            Kind::Sales => {
                (format!("**Sales {days}:** {sales}, after refunds."), ["From", "Orders", "Sales"])
            }
            Kind::Orders => (format!("**Orders {days}:** {}.", total()), ["Status", "Orders", "Value"]),
            Kind::TopProducts => {
                (format!("**Best sellers {days}**"), ["Product", "Sold", "Before discounts"])
            }
            Kind::Coupons => (format!("**Coupons used {days}**"), ["Code", "Orders", "Discount given"]),
            Kind::Bookings => (format!("**Bookings {days}:** {}.", total()), ["Service", "Bookings", ""]),
            Kind::LowStock => ("**Five or fewer in stock**".into(), ["Product", "In stock", ""]),
        };
        let line = |cells: [&str; 3]| {
            let cells = &cells[..columns.iter().filter(|column| !column.is_empty()).count()];
            format!("| {} |\n", cells.join(" | "))
        };
        let shown = figures.rows.iter().filter(|row| row.count > 0 || self.kind != Kind::Sales);
        let rows: String = shown
            .map(|row| {
                line([
                    &as_text(&row.label),
                    &row.count.to_string(),
                    &row.amount_minor.map(money).unwrap_or_default(),
                ])
            })
            .collect();

        let mut paragraphs = vec![headline];
        if rows.is_empty() {
            paragraphs.push("There are none.".into());
        } else {
            paragraphs.push(format!("{}{}{}", line(columns), line(["---", "---:", "---:"]), rows.trim_end()));
        }
        if self.kind != Kind::LowStock && figures.is_test && !rows.is_empty() {
            paragraphs.push(
                "These come from previews and tests. They stop counting once there is a real one.".into(),
            );
        }
        if !matches!(self.kind, Kind::LowStock | Kind::Bookings) && figures.in_other_currencies > 0 {
            let others = text::count(figures.in_other_currencies as usize, "order");
            paragraphs.push(format!("Left out: {others} in another currency."));
        }
        paragraphs.join("\n\n")
    }
}

/// A name that cannot become a link, an image or another cell.
fn as_text(label: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '|' | '[' | ']' | '<' | '*' | '_' | '`' => format!("\\{c}"),
        c if c.is_control() => " ".into(),
        c => c.into(),
    };
    label.chars().map(escape).collect()
}
