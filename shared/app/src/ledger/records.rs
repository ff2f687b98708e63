//! What the ledger stores. Times are Unix milliseconds, and days and months are those of UTC.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_engine::Admission;
use shopwright_protocol::{Error, Result, Status, Usage};
use shopwright_storage::Key;
use utoipa::ToSchema;

const DAY_MILLIS: u64 = 24 * 60 * 60 * 1000;
/// Far above any real account, and still exact as a JSON number.
const MAX_GRANTED_MICROS: u64 = 1 << 53;

pub(super) const RUNS: &str = "run#";
pub(super) const GRANTS: &str = "grant#";

pub(super) fn user_partition(user: &str) -> String {
    format!("ledger#user#{user}")
}

pub(super) fn project_partition(project: &str) -> String {
    format!("ledger#project#{project}")
}

/// Such as `2027-01`.
pub(super) fn month_of(at: u64) -> String {
    Timestamp::from_millisecond(at as i64).unwrap_or(Timestamp::MAX).strftime("%Y-%m").to_string()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Account {
    pub granted_micros: u64,
    pub balance_micros: u64,
    /// Held for runs that have not ended.
    pub reserved_micros: u64,
    pub charged_micros: u64,
    /// The cost of stopped and rejected runs that was not charged on `forgiven_on`.
    pub forgiven_micros: u64,
    /// Days since 1970.
    pub forgiven_on: u64,
}

impl Account {
    pub(super) fn key(user: &str) -> Key {
        Key::new(user_partition(user), "account")
    }

    pub(super) fn add(&mut self, micros: u64) -> Result<()> {
        if micros == 0 || self.granted_micros.saturating_add(micros) > MAX_GRANTED_MICROS {
            return Err(Error::invalid("bad_amount", "That amount cannot be granted.")
                .hint("Give a positive amount in dollars, such as 25 or 7.50."));
        }
        self.granted_micros += micros;
        self.balance_micros += micros;
        Ok(())
    }

    pub(super) fn reserve(&mut self, micros: u64) {
        self.balance_micros -= micros;
        self.reserved_micros += micros;
    }

    pub(super) fn settle(&mut self, reserved: u64, charged: u64) {
        self.reserved_micros = self.reserved_micros.saturating_sub(reserved);
        self.charged_micros += charged;
        self.balance_micros += reserved - charged;
    }

    /// As much of `cost` as is left of the day's allowance. A run from before midnight counts towards the
    /// new day once that has begun, so that it cannot turn the day back.
    pub(super) fn forgive(&mut self, cost: u64, allowance: u64, at: u64) -> u64 {
        if at / DAY_MILLIS > self.forgiven_on {
            (self.forgiven_on, self.forgiven_micros) = (at / DAY_MILLIS, 0);
        }
        let forgiven = cost.min(allowance.saturating_sub(self.forgiven_micros));
        self.forgiven_micros += forgiven;
        forgiven
    }
}

/// What the operator's providers bill for the runs that began in one month.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Month {
    pub spent_micros: u64,
    /// The ceilings of runs that have not ended.
    pub held_micros: u64,
}

impl Month {
    pub(super) fn key(at: u64) -> Key {
        Key::new("ledger#operator", month_of(at))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    /// A grant that is sent again under the same id is applied once.
    pub id: String,
    pub micros: u64,
    pub at: u64,
}

impl Grant {
    pub(super) fn key(&self, user: &str) -> Key {
        Key::new(user_partition(user), format!("{GRANTS}{}", self.id))
    }
}

/// Who pays for which run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Payer {
    pub user: String,
    pub project: String,
    pub run: String,
    /// When the run was admitted.
    pub at: u64,
}

impl Payer {
    pub(crate) fn of(admission: &Admission) -> Self {
        let Admission { user, project, run, at, .. } = admission;
        Self { user: user.clone(), project: project.clone(), run: run.clone(), at: *at }
    }

    pub(super) fn user_key(&self) -> Key {
        Key::new(user_partition(&self.user), self.sort_key())
    }

    pub(super) fn project_key(&self) -> Key {
        Key::new(project_partition(&self.project), self.sort_key())
    }

    fn sort_key(&self) -> String {
        format!("{RUNS}{}#{:015}#{}", month_of(self.at), self.at, self.run)
    }
}

/// How a run ended, as far as money goes.
#[derive(Clone, Copy, Debug)]
pub struct Bill {
    pub status: Status,
    pub usage: Usage,
    /// Everything that the provider bills, calls that broke off included.
    pub cost_micros: u64,
    /// What the user owes before any allowance: nothing for a failed or an empty run.
    pub due_micros: u64,
}

impl Bill {
    pub(super) fn is_forgivable(&self) -> bool {
        matches!(self.status, Status::Cancelled | Status::Rejected)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Line {
    #[serde(flatten)]
    pub payer: Payer,
    pub ceiling_micros: u64,
    /// What was taken from the balance: the ceiling, or nothing where there are no balances.
    pub reserved_micros: u64,
    /// Absent while the run goes on.
    pub settled: Option<Settled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Settled {
    pub status: Status,
    pub usage: Usage,
    pub cost_micros: u64,
    pub charged_micros: u64,
}
