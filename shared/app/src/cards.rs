//! What becomes of a card. Each is answered once, in the same commit as whatever that starts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shopwright_engine::{Admission, Task};
use shopwright_protocol::{Card, Context, Error, Mode, Question, Result, Tier, text};
use shopwright_storage::{Expect, Key, Write};
use utoipa::ToSchema;

use crate::{
    App,
    admit::{self, NewMessage},
    app::{derived_id, now},
    automations,
    records::{
        journal::Journal,
        project::{self, Project},
        thread::{Kind, Memory, Thread},
    },
};

const APPROVED: &str = "Approved: ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum CardState {
    Open,
    /// `run` is the one that followed.
    Accepted {
        run: String,
    },
    Dismissed,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub(crate) struct Acceptance {
    /// For a clarification: one for each question, in order. An empty one leaves the choice to the model.
    answers: Vec<String>,
    tier: Option<Tier>,
}

/// A card is named by the run that ended on it.
fn key(project: &str, card: &str) -> Key {
    Key::new(project::partition(project), format!("card#{card}"))
}

pub(crate) async fn state(app: &App, project: &str, card: &str) -> Result<CardState> {
    Ok(app.store().read(&key(project, card)).await?.unwrap_or(CardState::Open))
}

/// The write that closes a card as this run is admitted.
pub(crate) fn accepted(by: &Admission, card: &str) -> Write {
    Write::put(key(&by.project, card), &CardState::Accepted { run: by.run.clone() }).expect(Expect::Absent)
}

/// The card that a message answers: the one that it accepts, or else questions that its thread has left open.
pub(crate) async fn awaiting_answer(
    app: &App,
    project: &str,
    memory: &Memory,
    accepts: Option<&str>,
) -> Result<Option<String>> {
    Ok(match (accepts, &memory.asker) {
        (Some(card), _) => Some(card.to_owned()),
        (None, Some(asker)) if state(app, project, &asker.run).await? == CardState::Open => {
            Some(asker.run.clone())
        }
        (None, _) => None,
    })
}

/// Gives the id of the run that follows. Accepting again gives the same run.
pub(crate) async fn accept(app: &Arc<App>, journal: &Journal, acceptance: Acceptance) -> Result<String> {
    let (asker, card) = load(journal).await?;
    match state(app, &asker.project, &asker.run).await? {
        CardState::Open => {}
        CardState::Accepted { run } => return Ok(run),
        CardState::Dismissed => return Err(closed("dismissed")),
    }
    let project = Project::load(app, &asker.project).await?;
    let Acceptance { answers, tier } = acceptance;
    match card {
        Card::Clarification { questions } => {
            reply(
                app,
                &project,
                &asker,
                answered(&questions, &answers)?,
                asker.mode,
                tier.or(Some(asker.tier)),
            )
            .await
        }
        Card::Plan { title, plan } => {
            let mode = building_mode(app, &asker).await?;
            reply(app, &project, &asker, format!("Build this plan: {title}\n\n{plan}"), mode, tier).await
        }
        Card::Approval { .. } => approve(app, &project, asker, tier).await,
        Card::Automation { name, schedule, time_zone, message } => {
            automations::accept(app, &asker, [name, schedule, time_zone, message]).await
        }
    }
}

pub(crate) async fn dismiss(app: &App, journal: &Journal) -> Result<()> {
    let (asker, _) = load(journal).await?;
    let dismissal = Write::put(key(&asker.project, &asker.run), &CardState::Dismissed).expect(Expect::Absent);
    app.store().commit(vec![dismissal]).await?;
    match state(app, &asker.project, &asker.run).await? {
        CardState::Accepted { .. } => Err(closed("accepted")),
        _ => Ok(()),
    }
}

async fn load(journal: &Journal) -> Result<(Admission, Card)> {
    let (asker, receipt) = tokio::try_join!(journal.admission(), journal.receipt())?;
    Ok((asker, receipt.card.ok_or_else(no_card)?))
}

/// Sends a new message in the card's thread, or in one of its own if a tool was called directly.
async fn reply(
    app: &Arc<App>,
    project: &Project,
    asker: &Admission,
    text: String,
    mode: Mode,
    tier: Option<Tier>,
) -> Result<String> {
    let message = NewMessage {
        thread: asker.thread.as_ref().unwrap_or(&asker.run).clone(),
        id: Some(format!("accept {}", asker.run)),
        text,
        mode: Some(mode),
        tier,
        accepts: Some(asker.run.clone()),
        ..NewMessage::default()
    };
    admit::message(app, &asker.user, &project.id, message).await
}

/// A model goes on from where its card stopped it. Any other draft only has to pass the gate and ship.
async fn approve(app: &Arc<App>, project: &Project, asker: Admission, tier: Option<Tier>) -> Result<String> {
    project.ensure_owner(&asker.user)?;
    let request = asker.task.text().trim_start_matches(APPROVED).lines().next().unwrap_or_default();
    let text = format!("{APPROVED}{}", text::head(request, 200));
    if asker.model().is_some() {
        let text = format!(
            "{text}\n\nWhat I approved is staged, so do not send it again. Do what is left, if anything."
        );
        return reply(app, project, &asker, text, asker.mode, tier.or(Some(asker.tier))).await;
    }
    let admission = Admission {
        run: derived_id(&["approval", &asker.run]),
        task: Task::Unasked { text, remark: None },
        continues: Some(asker.run.clone()),
        commits_publish: project.commits_publish,
        at: now(),
        ..asker.clone()
    };
    let closing = accepted(&admission, &asker.run);
    admit::start(app, admission, vec![closing]).await
}

async fn building_mode(app: &App, asker: &Admission) -> Result<Mode> {
    let Some(thread) = Thread::of(asker)? else { return Ok(Mode::Build) };
    let summary = thread.summary(app.store()).await?.context("a card's thread is gone")?;
    Ok(if summary.kind == Some(Kind::Automations) { Mode::Agent } else { Mode::Build })
}

/// Cards are not replayed to the model, so the message repeats the questions.
fn answered(questions: &[Question], answers: &[String]) -> Result<String> {
    if answers.len() != questions.len() {
        let fault =
            format!("This card needs {}, and got {}.", text::count(questions.len(), "answer"), answers.len());
        return Err(Error::invalid("bad_answers", fault)
            .hint(r#"Send {"answers": […]}, with "" to let the model choose."#));
    }
    let pair = |(asked, answer): (&Question, &String)| match answer.trim() {
        "" => format!("{}\nYou choose.", asked.question),
        answer => format!("{}\n{answer}", asked.question),
    };
    Ok(questions.iter().zip(answers).map(pair).collect::<Vec<_>>().join("\n\n"))
}

fn no_card() -> Error {
    Error::conflict("no_card", "That run did not end on a card.")
        .hint("Only a run whose status is needs_input has one.")
}

fn closed(how: &str) -> Error {
    Error::conflict("card_closed", format_args!("That card was {how} already.")).hint("Send a new message.")
}
