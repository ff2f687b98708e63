//! A month of runs with their tokens and cost, for one user or one project.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result, Usage};
use shopwright_storage::{Range, unix_millis};
use utoipa::ToSchema;

use super::{
    Account, Grant, Ledger, Line,
    records::{GRANTS, RUNS, month_of, project_partition, user_partition},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Statement {
    /// Such as `2027-01`, in UTC.
    pub month: String,
    /// As it stands now. Absent from a project's statement, and where there are no balances.
    pub account: Option<Account>,
    pub grants: Vec<Grant>,
    /// Newest first.
    pub runs: Vec<Line>,
    pub usage: Usage,
    pub cost_micros: u64,
    pub charged_micros: u64,
}

impl Ledger {
    /// With no month, the current one.
    pub async fn user_statement(&self, user: &str, month: Option<&str>) -> Result<Statement> {
        let (statement, account, mut grants) = tokio::try_join!(
            self.statement(user_partition(user), None, month),
            self.account(user),
            self.store.list::<Grant>(Range::prefix(user_partition(user), GRANTS)),
        )?;
        grants.retain(|grant| month_of(grant.at) == statement.month);
        grants.sort_by_key(|grant| std::cmp::Reverse(grant.at));
        Ok(Statement { account: self.terms.balances.then_some(account), grants, ..statement })
    }

    /// The runs that have ended: those of one payer, or everyone's.
    pub async fn project_statement(
        &self,
        project: &str,
        payer: Option<&str>,
        month: Option<&str>,
    ) -> Result<Statement> {
        self.statement(project_partition(project), payer, month).await
    }

    async fn statement(
        &self,
        partition: String,
        payer: Option<&str>,
        month: Option<&str>,
    ) -> Result<Statement> {
        let month = month.map_or_else(|| Ok(month_of(unix_millis() as u64)), parse_month)?;
        let mut runs: Vec<Line> =
            self.store.list(Range::prefix(partition, format!("{RUNS}{month}#")).reversed()).await?;
        runs.retain(|line| payer.is_none_or(|user| line.payer.user == user));
        let mut statement = Statement { month, runs, ..Statement::default() };
        for settled in statement.runs.iter().filter_map(|line| line.settled) {
            statement.usage += settled.usage;
            statement.cost_micros += settled.cost_micros;
            statement.charged_micros += settled.charged_micros;
        }
        Ok(statement)
    }
}

fn parse_month(typed: &str) -> Result<String> {
    let first_day = Date::strptime("%Y-%m-%d", format!("{}-01", typed.trim()));
    first_day.map(|day| day.strftime("%Y-%m").to_string()).map_err(|_| {
        Error::invalid("bad_month", "That is not a month.")
            .hint("Give the year and the month, such as 2027-01.")
    })
}
