//! Money: grants, one reservation and one settlement per run, and the operator's monthly cap.
//!
//! Each movement is one transaction, together with the journal entry that causes it. So a crash leaves both
//! or neither, and at every moment `granted = balance + reserved + charged`.

mod records;
mod statement;

use std::sync::Arc;

use shopwright_protocol::{Error, Result, dollars};
use shopwright_storage::{Expect, Store, Write};

pub use self::{
    records::{Account, Bill, Grant, Line, Month, Payer, Settled},
    statement::Statement,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// Whether users spend credit that they were granted. Otherwise only the ceiling bounds a run.
    pub balances: bool,
    /// The most that all users together may cost the operator in a calendar month.
    pub monthly_cap_micros: Option<u64>,
    /// How much true cost of stopped and rejected runs is forgiven, per user and day.
    pub daily_allowance_micros: u64,
}

#[derive(Clone)]
pub struct Ledger {
    store: Arc<dyn Store>,
    terms: Terms,
}

/// The two records that every movement reads, and what must still be true of them when it is written.
pub struct Books {
    account: Account,
    /// The operator's spend.
    pub month: Month,
    unchanged: [Expect; 2],
}

impl Books {
    fn into_writes(self, payer: &Payer) -> Vec<Write> {
        vec![
            Write::put(Account::key(&payer.user), &self.account).expect(self.unchanged[0]),
            Write::put(Month::key(payer.at), &self.month).expect(self.unchanged[1]),
        ]
    }
}

/// A movement that is ready to commit. If the commit fails, another came first: ask for it again.
#[derive(Debug, Default)]
#[must_use]
pub struct Posting {
    /// The ceiling of a reservation, or the charge of a settlement.
    pub micros: u64,
    pub writes: Vec<Write>,
}

impl Ledger {
    pub fn new(store: Arc<dyn Store>, terms: Terms) -> Self {
        Self { store, terms }
    }

    pub async fn account(&self, user: &str) -> Result<Account> {
        Ok(self.store.read(&Account::key(user)).await?.unwrap_or_default())
    }

    /// Adds credit, once per grant id.
    pub async fn grant(&self, user: &str, grant: &Grant) -> Result<Account> {
        loop {
            let (account, unchanged) = self.store.read_versioned::<Account>(&Account::key(user)).await?;
            let mut account = account.unwrap_or_default();
            match self.store.read::<Grant>(&grant.key(user)).await? {
                Some(earlier) if earlier.micros == grant.micros => return self.account(user).await,
                Some(earlier) => return Err(reference_taken(&earlier)),
                None => account.add(grant.micros)?,
            }
            let writes = vec![
                Write::put(Account::key(user), &account).expect(unchanged),
                Write::put(grant.key(user), grant).expect(Expect::Absent),
            ];
            if self.store.commit(writes).await? {
                return Ok(account);
            }
        }
    }

    /// Whether anything but the ceiling can keep a run from starting.
    pub(crate) fn can_refuse(&self) -> bool {
        self.terms.balances || self.terms.monthly_cap_micros.is_some()
    }

    /// Refuses a user who could not reserve `least`.
    pub(crate) fn ensure_funds(&self, books: &Books, least: u64) -> Result<()> {
        self.ceiling(books, least, least).map(drop)
    }

    /// Refuses a user who has no credit at all, not even in a run that is under way.
    pub(crate) async fn ensure_credit(&self, user: &str) -> Result<()> {
        let account = self.account(user).await?;
        if self.terms.balances && account.balance_micros + account.reserved_micros == 0 {
            return Err(too_little_credit(&account, 1));
        }
        Ok(())
    }

    /// Reserves a run's ceiling: `most`, or what there is, but no less than `least`.
    pub fn reserve(&self, mut books: Books, payer: &Payer, least: u64, most: u64) -> Result<Posting> {
        let ceiling_micros = self.ceiling(&books, least, most)?;
        let reserved_micros = if self.terms.balances { ceiling_micros } else { 0 };
        books.account.reserve(reserved_micros);
        books.month.held_micros += ceiling_micros;
        let line = Line { payer: payer.clone(), ceiling_micros, reserved_micros, settled: None };
        let mut writes = books.into_writes(payer);
        writes.push(Write::put(payer.user_key(), &line).expect(Expect::Absent));
        Ok(Posting { micros: ceiling_micros, writes })
    }

    /// Charges a run and releases the rest of its reservation. A run that has none, or is settled, needs no writes.
    pub async fn settle(&self, payer: &Payer, bill: Bill) -> Result<Posting> {
        // The line is read first: the books then hold its reservation, unless it is settled meanwhile.
        let (line, still_open) = self.store.read_versioned::<Line>(&payer.user_key()).await?;
        let mut line = match line {
            Some(line @ Line { settled: None, .. }) => line,
            Some(Line { settled: Some(settled), .. }) => {
                return Ok(Posting { micros: settled.charged_micros, writes: Vec::new() });
            }
            None => return Ok(Posting::default()),
        };
        let mut books = self.books(&payer.user, payer.at).await?;
        let mut charged_micros = bill.due_micros.min(line.ceiling_micros);
        if bill.is_forgivable() {
            // With no balances there is nothing to abuse, so the allowance has no end.
            let allowance = if self.terms.balances { self.terms.daily_allowance_micros } else { u64::MAX };
            charged_micros -= books.account.forgive(charged_micros, allowance, payer.at);
        }
        // The subtractions saturate for a rival that settled meanwhile, whose commit makes this one fail.
        books.account.settle(line.reserved_micros, charged_micros.min(line.reserved_micros));
        books.month.held_micros = books.month.held_micros.saturating_sub(line.ceiling_micros);
        books.month.spent_micros += bill.cost_micros;
        let Bill { status, usage, cost_micros, .. } = bill;
        line.settled = Some(Settled { status, usage, cost_micros, charged_micros });
        let mut writes = books.into_writes(payer);
        writes.push(Write::put(payer.user_key(), &line).expect(still_open));
        writes.push(Write::put(payer.project_key(), &line));
        Ok(Posting { micros: charged_micros, writes })
    }

    /// Deletes a project's own statement. Each payer's keeps its lines.
    pub(crate) async fn forget(&self, project: &str) -> Result<()> {
        self.store.delete_partition(&records::project_partition(project)).await
    }

    /// Counts a call that no user pays for against the monthly cap.
    pub async fn absorb(&self, micros: u64, at: u64) -> Result<()> {
        if micros > 0 {
            let spend = |month: Option<Month>| {
                let month = month.unwrap_or_default();
                Ok(Month { spent_micros: month.spent_micros + micros, ..month })
            };
            self.store.update(&Month::key(at), spend).await?;
        }
        Ok(())
    }

    pub async fn books(&self, user: &str, at: u64) -> Result<Books> {
        let (account_key, month_key) = (Account::key(user), Month::key(at));
        let ((account, account_unchanged), (month, month_unchanged)) =
            tokio::try_join!(self.store.read_versioned(&account_key), self.store.read_versioned(&month_key))?;
        let (account, month) = (account.unwrap_or_default(), month.unwrap_or_default());
        Ok(Books { account, month, unchanged: [account_unchanged, month_unchanged] })
    }

    fn ceiling(&self, Books { account, month, .. }: &Books, least: u64, most: u64) -> Result<u64> {
        let least = least.min(most);
        let balance = if self.terms.balances { account.balance_micros } else { u64::MAX };
        if balance < least {
            return Err(too_little_credit(account, least));
        }
        let cap = self.terms.monthly_cap_micros.unwrap_or(u64::MAX);
        let left_this_month = cap.saturating_sub(month.spent_micros + month.held_micros);
        if left_this_month < least {
            return Err(Error::forbidden(
                "monthly_cap",
                "This service has reached its model budget for the month.",
            )
            .hint("Nothing was charged. Its operator can raise SHOPWRIGHT_MONTHLY_CAP_DOLLARS."));
        }
        Ok(most.min(balance).min(left_this_month))
    }
}

fn reference_taken(earlier: &Grant) -> Error {
    let fault = format!("A grant of {} was made under that reference.", dollars(earlier.micros));
    Error::conflict("reference_taken", fault)
        .hint("Nothing was added. Give this grant a reference of its own.")
}

fn too_little_credit(account: &Account, needed: u64) -> Error {
    // Rounded up to a cent, so that adding the amount that is shown is enough.
    let needed = dollars(needed.next_multiple_of(10_000));
    let message = format!(
        "This message needs at least {needed} of credit, and your balance is {}.",
        dollars(account.balance_micros)
    );
    Error::forbidden("no_credit", message).hint(match account.reserved_micros {
        0 => "Nothing was charged. Ask this service's operator for more credit.".to_owned(),
        held => format!(
            "Your running messages hold {}. What they do not use comes back when they end.",
            dollars(held)
        ),
    })
}
