//! Rehearsing and applying a change set's migrations and store actions.
//!
//! Both are the same run of `sql/run.sql`, which executes every step, counts the rows that it loses, audits the
//! result as a visitor, and then keeps it or undoes it. So what was checked is what is kept.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use shopwright_checks::sql::{Guard, Reason};
use shopwright_protocol::{Card, Error, Migration, Result, RowsAtStake, StoreAction, Tree};

use super::{Database, Schema, fault::SqlError, history::LEDGER, json, schema};

const PROGRAM: &str = concat!(include_str!("sql/audit.sql"), include_str!("sql/run.sql"));
const MAX_FINDINGS: usize = 8;

/// The database's share of a change set.
pub struct Release<'a> {
    /// The repository without the change set, and with it.
    pub before: &'a Tree,
    pub after: &'a Tree,
    pub actions: &'a [StoreAction],
    /// With an action's position, makes the marker under which it runs once.
    pub run: &'a str,
    pub approval: Option<&'a Approval>,
    /// A deploy is serving code that was written for today's schema.
    pub live: bool,
}

/// What the owner saw on a card, and agreed to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approval {
    /// Whole migrations and actions, to the letter.
    pub sql: Vec<String>,
    pub reasons: Vec<String>,
    pub rows: Vec<RowsAtStake>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// If there is one, nothing was applied, and nothing will be until the owner accepts it.
    pub card: Option<Card>,
    /// What is amiss on tables that were there before.
    pub warnings: Vec<String>,
    /// After a rehearsal of migrations, the schema that they make.
    pub schema: Option<Schema>,
}

#[derive(Serialize)]
struct Step {
    marker: String,
    /// A migration's name. An action has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    sql: String,
    statements: Vec<String>,
    counted: bool,
    approved: bool,
    truncates: bool,
    narrows: bool,
    #[serde(skip)]
    title: String,
    /// Why it needs approval, as far as reading it shows.
    #[serde(skip)]
    reasons: Vec<String>,
}

#[derive(Deserialize)]
struct Trial {
    failure: Option<Failure>,
    findings: Vec<Finding>,
    stakes: Vec<Stake>,
    needs_approval: bool,
    schema: Option<Schema>,
}

#[derive(Deserialize)]
struct Failure {
    step: Option<isize>,
    #[serde(flatten)]
    error: SqlError,
}

#[derive(Deserialize)]
struct Finding {
    kind: FindingKind,
    problem: String,
    error: Option<SqlError>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FindingKind {
    Error,
    Warning,
    Exposure,
}

#[derive(Deserialize)]
struct Stake {
    step: usize,
    table: String,
    count: u64,
}

impl Database {
    /// Changes nothing. An error that is not transient is one for whoever wrote the SQL to mend.
    pub async fn rehearse(&self, release: &Release<'_>) -> Result<Report> {
        self.attempt(release, false).await
    }

    /// All of it or nothing, and each part once, however often this is called.
    pub async fn apply(&self, release: &Release<'_>) -> Result<Report> {
        self.attempt(release, true).await
    }

    async fn attempt(&self, release: &Release<'_>, keep: bool) -> Result<Report> {
        let due = self.history(release.after).await?.due(release.before, release.after)?;
        if due.is_empty() && release.actions.is_empty() {
            return Ok(Report::default());
        }
        let schema = if due.is_empty() { Schema::default() } else { self.schema().await? };
        let mut guard = schema.guard().live(release.live);
        let steps = release.steps(due, &mut guard)?;
        let is_held = steps.iter().any(|step| !step.reasons.is_empty() && !step.approved);
        let allowed = release.approval.iter().flat_map(|approval| &approval.rows);
        let plan = json!({
            "keep": keep && !is_held,
            "run": release.run,
            "steps": steps,
            "allowed": allowed.map(|rows| (&rows.table, rows.count)).collect::<BTreeMap<_, _>>(),
            "accepted": release.approval.map_or(&[][..], |approval| &approval.reasons),
            "personal": guard.personal_relations(),
            "lock_timeout": "3s",
            "ledger": LEDGER,
            "schema": schema::QUERY,
        });
        let setup = format!("set local statement_timeout = '{}s';\n{PROGRAM}", if keep { 50 } else { 25 });
        let trial: Trial = self.value(&setup, &format!("pg_temp.shopwright_run({})", json(&plan)?)).await?;

        trial.refuse_faults(&steps, &schema)?;
        Ok(Report {
            card: (is_held || trial.needs_approval).then(|| trial.card(&steps)),
            warnings: trial.problems(FindingKind::Warning).map(|warning| format!("{warning}.")).collect(),
            schema: trial.schema,
        })
    }
}

impl<'a> Release<'a> {
    /// Migrations alone, with no approval.
    pub fn of(before: &'a Tree, after: &'a Tree) -> Self {
        Self { before, after, actions: &[], run: "", approval: None, live: false }
    }

    fn steps(&self, due: Vec<Migration>, guard: &mut Guard) -> Result<Vec<Step>> {
        let approved = |sql: &String| self.approval.is_some_and(|approval| approval.sql.contains(sql));
        let mut steps = Vec::new();
        for migration in due {
            let title = migration.path();
            let judgement = guard.judge(&migration.sql).unless_refused().map_err(|error| {
                let is_the_owners = self.before.contains(&title);
                let mend = if is_the_owners {
                    "The owner must apply it with `supabase db push`."
                } else {
                    &error.hint
                };
                error.clone().hint(format_args!("That is in {title}. {mend}"))
            })?;
            steps.push(Step {
                marker: migration.version,
                name: Some(migration.name),
                statements: judgement.statements.into_iter().map(|statement| statement.text).collect(),
                counted: true,
                approved: approved(&migration.sql),
                truncates: judgement.truncates,
                narrows: judgement.narrows,
                reasons: judgement.reasons.iter().map(Reason::to_string).collect(),
                sql: migration.sql,
                title,
            });
        }
        steps.extend(self.actions.iter().enumerate().map(|(index, action)| Step {
            marker: format!("{}/{index}", self.run),
            name: None,
            sql: action.sql.clone(),
            statements: vec![action.sql.clone()],
            counted: action.needs_approval,
            approved: approved(&action.sql),
            truncates: false,
            narrows: false,
            title: action.summary.clone(),
            reasons: Vec::from_iter(action.needs_approval.then(|| action.summary.clone())),
        }));
        Ok(steps)
    }
}

impl Trial {
    fn problems(&self, kind: FindingKind) -> impl Iterator<Item = &String> {
        self.findings.iter().filter(move |finding| finding.kind == kind).map(|finding| &finding.problem)
    }

    fn refuse_faults(&self, steps: &[Step], schema: &Schema) -> Result<()> {
        let known = || {
            steps.iter().map(|step| step.sql.as_str()).chain(schema.definitions()).collect::<String>()
                + &schema.to_string()
        };
        let failed = |fault: String| {
            Err(Error::invalid("rehearsal_failed", fault)
                .hint("Nothing was changed. Mend the SQL, and send all of it again."))
        };
        if let Some(Failure { step, error }) = &self.failure {
            let step = step.and_then(|index| steps.get(usize::try_from(index).ok()?));
            if error.is_transient() {
                return Err(error.clone().into());
            }
            if let Some(words) = error.own_words().filter(|_| step.is_some_and(|step| step.name.is_none())) {
                return Err(Error::invalid("action_failed", words));
            }
            let place = step.map_or("The change", |step| &step.title);
            return failed(format!(
                "{place} fails on the project's database: {}.",
                error.without_values(&known())
            ));
        }
        let is_not_ours =
            |stake: &&Stake| stake.table.starts_with("auth.") || stake.table.starts_with("storage.");
        if let Some(Stake { step, table, .. }) = self.stakes.iter().find(is_not_ours) {
            let title = steps.get(*step).map_or("", |step| &step.title);
            let fault =
                format!("SQL refused: {title} ends up changing {table}, which is not one of the shop's own.");
            return Err(Error::forbidden("sql_refused", fault).hint("Nothing was changed."));
        }
        let errors =
            self.findings.iter().filter(|finding| finding.kind == FindingKind::Error).take(MAX_FINDINGS);
        let errors: Vec<_> = errors
            .map(|finding| match &finding.error {
                Some(error) => format!("{}: {}.", finding.problem, error.without_values(&known())),
                None => format!("{}.", finding.problem),
            })
            .collect();
        if errors.is_empty() {
            Ok(())
        } else {
            failed(format!("The rehearsal failed. {}", errors.join("\n")))
        }
    }

    fn card(&self, steps: &[Step]) -> Card {
        let exposures: Vec<_> = self.problems(FindingKind::Exposure).cloned().collect();
        let is_explained = steps.iter().any(|step| !step.reasons.is_empty());
        let (mut reasons, mut sql) = (Vec::new(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let loses_rows = self.stakes.iter().any(|stake| stake.step == index && stake.count > 0);
            let may_expose = !exposures.is_empty() && !is_explained && step.name.is_some();
            if loses_rows && step.reasons.is_empty() {
                reasons.push(format!(
                    "{} deletes or rewrites rows, through a trigger or a cascade.",
                    step.title
                ));
            }
            if loses_rows || may_expose || !step.reasons.is_empty() {
                reasons.extend(step.reasons.iter().cloned());
                sql.push(step.sql.as_str());
            }
        }
        reasons.extend(exposures);
        let mut rows = BTreeMap::<&str, u64>::new();
        for stake in &self.stakes {
            *rows.entry(&stake.table).or_default() += stake.count;
        }
        let has_rows = rows.values().any(|&count| count > 0);
        Card::Approval {
            title: if has_rows {
                "This deletes or rewrites data"
            } else {
                "This change to the database needs your approval"
            }
            .into(),
            reasons,
            sql: Some(sql.join("\n\n")),
            rows: rows.into_iter().map(|(table, count)| RowsAtStake { table: table.into(), count }).collect(),
        }
    }
}
