//! Automations: a schedule and a message that the owner accepted.

use std::{sync::Arc, time::Duration};

use futures::future::try_join_all;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_engine::{Admission, Schedule, Task};
use shopwright_protocol::{Error, Mode, Result, Status, Tier, text};
use shopwright_storage::{Expect, Key, Range, Write};
use utoipa::ToSchema;

use crate::{
    App,
    accounts::User,
    admit::{self, NewMessage},
    agenda::{Appointment, Business, sortable},
    alerts::{self, AlertKind},
    app::{derived_id, now},
    cards,
    records::{journal::Journal, project::partition},
};

const MAX_PER_PROJECT: usize = 20;
const FAILURES_THAT_PAUSE: usize = 3;
const REVIEW_AFTER: Duration = Duration::from_mins(1);
const HISTORY_LASTS: Duration = Duration::from_hours(400 * 24);

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Automation {
    pub(crate) id: String,
    name: String,
    /// Five cron fields, read in `time_zone`.
    schedule: String,
    time_zone: String,
    message: String,
    /// Whoever accepted it, and pays for it.
    pub(crate) user: String,
    /// `None` while it is paused.
    #[schema(value_type = Option<String>)]
    next_due: Option<Timestamp>,
    /// Why it paused itself.
    paused_because: Option<String>,
    /// Firings since it was accepted or last resumed.
    streak: usize,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Firing {
    #[schema(value_type = String)]
    due: Timestamp,
    /// Later due times that passed during an outage. This one run stands for them too.
    missed: usize,
    run: Option<String>,
    status: Status,
    /// The start of the answer, or why there was no run.
    text: String,
}

fn key(project: &str, id: &str) -> Key {
    Key::new(partition(project), format!("automation#{id}"))
}

fn history_prefix(id: &str) -> String {
    format!("firing#{id}#")
}

/// Accepts the card that `asker` ended on, and gives the run that says so.
pub(crate) async fn accept(
    app: &App,
    asker: &Admission,
    [name, schedule, time_zone, message]: [String; 4],
) -> Result<String> {
    if Automation::all(app, &asker.project).await?.len() >= MAX_PER_PROJECT {
        return Err(Error::conflict(
            "too_many_automations",
            format_args!("A project can have {MAX_PER_PROJECT} automations."),
        )
        .hint("Delete one, then accept this again."));
    }
    let id = derived_id(&[&asker.run, "automation"]);
    let (user, when) = (asker.user.clone(), Schedule::parse(&schedule, &time_zone)?.describe());
    let reply = format!("“{name}” is on. It runs: {when}.");
    let automation = Automation {
        id,
        name,
        schedule,
        time_zone,
        message,
        user,
        next_due: None,
        paused_because: None,
        streak: 0,
    };
    let admission = Admission {
        run: automation.id.clone(),
        task: Task::Unasked {
            text: format!("Turn on the automation “{}”.", automation.name), remark: None
        },
        continues: None,
        commits_publish: false,
        at: now(),
        ..asker.clone()
    };
    let mut writes = automation.scheduled(&asker.project, Timestamp::now(), Expect::Absent)?;
    writes.push(cards::accepted(&admission, &asker.run));
    admit::answer(app, admission, Ok(reply), writes).await
}

impl Automation {
    pub(crate) async fn all(app: &App, project: &str) -> Result<Vec<Self>> {
        app.store().list(Range::prefix(partition(project), "automation#")).await
    }

    pub(crate) async fn load(app: &App, project: &str, id: &str) -> Result<(Self, Expect)> {
        Self::find(app, project, id).await?.ok_or_else(|| {
            Error::not_found("no_such_automation", "The project has no automation with that id.")
                .hint("List them with `shopwright automations`.")
        })
    }

    /// `None` once it is deleted.
    async fn find(app: &App, project: &str, id: &str) -> Result<Option<(Self, Expect)>> {
        let (stored, unchanged) = app.store().read_versioned(&key(project, text::head(id, 64))).await?;
        Ok(stored.map(|automation| (automation, unchanged)))
    }

    /// The firings that decide whether it pauses, newest first. Runs end long after their tick, so failures
    /// are counted from their receipts.
    async fn recent(&self, app: &App, project: &str) -> Result<Vec<Firing>> {
        if self.streak < FAILURES_THAT_PAUSE {
            Ok(Vec::new())
        } else {
            self.history(app, project, FAILURES_THAT_PAUSE).await
        }
    }

    /// The writes that pause it and tell the owner, if all of its `recent` firings failed.
    fn giving_up(
        &self,
        project: &str,
        recent: &[Firing],
        unchanged: Expect,
        now: Timestamp,
    ) -> Option<Vec<Write>> {
        let failed =
            |firing: &Firing| matches!(firing.status, Status::Failed | Status::Rejected | Status::Refused);
        let latest = recent.first().filter(|_| recent.iter().all(failed))?;
        let why = format!("It failed {FAILURES_THAT_PAUSE} times in a row. {}", latest.text);
        let alert = alerts::raise(
            project,
            AlertKind::AutomationPaused,
            format!("The automation “{}” is paused. {why}", self.name),
            now,
        );
        let paused = Self { next_due: None, paused_because: Some(why), ..self.clone() };
        Some(
            alert
                .into_iter()
                .chain([Write::put(key(project, &self.id), &paused).expect(unchanged)])
                .collect(),
        )
    }

    /// Newest first.
    pub(crate) async fn history(&self, app: &App, project: &str, limit: usize) -> Result<Vec<Firing>> {
        let range = Range::prefix(partition(project), history_prefix(&self.id)).reversed().limit(limit);
        let with_its_receipt = |firing: Firing| async move {
            let Some(run) = &firing.run else { return Ok(firing) };
            let receipt = Journal::of(&app.storage, run).receipt().await?;
            Ok(Firing { status: receipt.status, text: text::head(&receipt.text, 500).into(), ..firing })
        };
        try_join_all(app.store().list(range).await?.into_iter().map(with_its_receipt)).await
    }

    /// The writes that store it, due at its first time after `moment`.
    fn scheduled(mut self, project: &str, moment: Timestamp, expected: Expect) -> Result<Vec<Write>> {
        self.next_due = Schedule::parse(&self.schedule, &self.time_zone)?.next_after(moment);
        let business = Business::Automation { project: project.to_owned(), id: self.id.clone() };
        let appointment = self.next_due.map(|at| Appointment { at, business }.book());
        Ok(appointment
            .into_iter()
            .chain([Write::put(key(project, &self.id), &self).expect(expected)])
            .collect())
    }

    /// What came due during a pause is not made up for.
    pub(crate) async fn set_paused(app: &App, project: &str, id: &str, paused: bool) -> Result<Self> {
        loop {
            let (automation, unchanged) = Self::load(app, project, id).await?;
            let writes = match (paused, automation.next_due) {
                (true, None) | (false, Some(_)) => return Ok(automation),
                (true, Some(_)) => vec![
                    Write::put(key(project, id), &Self { next_due: None, ..automation }).expect(unchanged),
                ],
                (false, None) => Self { paused_because: None, streak: 0, ..automation }.scheduled(
                    project,
                    Timestamp::now(),
                    unchanged,
                )?,
            };
            if app.store().commit(writes).await? {
                return Ok(Self::load(app, project, id).await?.0);
            }
        }
    }

    pub(crate) async fn delete(&self, app: &App, project: &str) -> Result<()> {
        app.store().delete(key(project, &self.id)).await
    }
}

/// Starts the run for one due time, and gives the writes that note it. The run is named after that time,
/// so a second worker, or a second try, joins it.
pub(crate) async fn fire(
    app: &Arc<App>,
    project: &str,
    id: &str,
    due: Timestamp,
    now: Timestamp,
) -> Result<Vec<Write>> {
    let found = Automation::find(app, project, id).await?;
    let Some((automation, unchanged)) = found.filter(|(automation, _)| automation.next_due == Some(due))
    else {
        return Ok(Vec::new());
    };
    if let Some(pause) =
        automation.giving_up(project, &automation.recent(app, project).await?, unchanged, now)
    {
        return Ok(pause);
    }
    let message = NewMessage {
        thread: crate::records::thread::AUTOMATIONS.into(),
        id: Some(format!("{id} {due}")),
        text: automation.message.clone(),
        mode: Some(Mode::Agent),
        tier: Some(Tier::Medium),
        is_scheduled: true,
        ..NewMessage::default()
    };
    // Whoever accepted it may have been suspended, or lost their place in the project, since.
    let admitted = async {
        User::load(app, &automation.user).await?.ensure_not_suspended()?;
        admit::message(app, &automation.user, project, message).await
    };
    let later = Schedule::parse(&automation.schedule, &automation.time_zone)?;
    let missed = later.firings_after(due).take_while(|time| *time <= now).count();
    let firing = match admitted.await {
        Ok(run) => Firing { due, missed, run: Some(run), status: Status::Running, text: String::new() },
        Err(error) if error.is_transient() => return Err(error),
        Err(error) => Firing { due, missed, run: None, status: Status::Failed, text: error.to_string() },
    };
    let noted = Key::new(partition(project), format!("{}{}", history_prefix(id), sortable(due)));
    let mut writes =
        Automation { streak: automation.streak + 1, ..automation }.scheduled(project, now, unchanged)?;
    writes.extend([Write::put(noted, &firing).expires_in(HISTORY_LASTS), book_review(project, id, now)]);
    Ok(writes)
}

/// Pauses an automation as soon as its third failure is known, and not only when it is next due.
pub(crate) async fn review(app: &App, project: &str, id: &str, now: Timestamp) -> Result<Vec<Write>> {
    let found = Automation::find(app, project, id).await?;
    let Some((automation, unchanged)) = found.filter(|(automation, _)| automation.next_due.is_some()) else {
        return Ok(Vec::new());
    };
    let recent = automation.recent(app, project).await?;
    if recent.iter().any(|firing| firing.status == Status::Running) {
        return Ok(vec![book_review(project, id, now)]);
    }
    Ok(automation.giving_up(project, &recent, unchanged, now).unwrap_or_default())
}

fn book_review(project: &str, id: &str, now: Timestamp) -> Write {
    Appointment {
        at: now + REVIEW_AFTER,
        business: Business::Review { project: project.into(), id: id.into() },
    }
    .book()
}
