//! Admission: a message or a tool call becomes a run, exactly once.
//!
//! A message passes, in order: rate, content, services, pasted secrets, images and `/goal`. Only then is a
//! model asked for its mode and tier, and credit reserved.

mod goal;
mod route;
mod secrets;
mod services;
mod start;

use std::sync::Arc;

use shopwright_checks::content::{self, Violation};
use shopwright_engine::{Admission, ModelTerms, Task};
use shopwright_protocol::{Error, ErrorKind, Mode, Result, Tier, ToolCall};
use shopwright_storage::Write;
use shopwright_tools::Access;

pub(crate) use self::start::{answer, start};
use crate::{
    App,
    app::{derived_id, new_id, now},
    attachments::{self, Attachment},
    cards, rate,
    records::{journal::Journal, project::Project, thread::Thread},
};

const MAX_MESSAGE_CHARACTERS: usize = 100_000;

#[derive(Default)]
pub(crate) struct NewMessage {
    pub(crate) thread: String,
    /// The client's name for the message. Sending it again joins the run that it began.
    pub(crate) id: Option<String>,
    pub(crate) text: String,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) mode: Option<Mode>,
    pub(crate) tier: Option<Tier>,
    /// The run whose card this message accepts.
    pub(crate) accepts: Option<String>,
}

/// Gives the id of the message's run. A message that is turned away for what it says, for a broken service
/// or for want of credit has a run too, whose receipt says why.
pub(crate) async fn message(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    message: NewMessage,
) -> Result<String> {
    check_size(&message)?;
    let thread = Thread::new(&project.id, user, &message.thread)?;
    // Masking comes first of all, because even a message that is refused is stored.
    let (text, remark) = secrets::mask(&message.text, project);
    let admission = Admission {
        run: run_id(user, project, &message, &text),
        user: user.to_owned(),
        project: project.id.clone(),
        thread: Some(message.thread.clone()),
        mode: message.mode.unwrap_or(Mode::Ask),
        tier: message.tier.unwrap_or(Tier::Simple),
        task: Task::Unasked { text, remark },
        limits: app.settings.limits,
        continues: None,
        at: now(),
    };
    if message.id.is_some() && Journal::of(&app.storage, &admission.run).has(0).await? {
        return Ok(admission.run);
    }
    rate::take_for_user(app, user, "messages", 1).await?;

    match admit(app, project, &thread, &message, admission.clone()).await {
        // A refusal has an id of its own, so that the same message can be sent again once the cause is mended.
        Err(Rejection::Refused(why)) => {
            answer(app, Admission { run: new_id(), ..admission }, Err(why), Vec::new()).await
        }
        Err(Rejection::Error(error)) => Err(error),
        Ok(run) => Ok(run),
    }
}

enum Rejection {
    /// Answered in the thread.
    Refused(Error),
    /// The request itself is wrong, or we failed.
    Error(Error),
}

impl From<Error> for Rejection {
    /// The ledger is what forbids, once a caller has got this far.
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::Forbidden { Self::Refused(error) } else { Self::Error(error) }
    }
}

impl From<Violation> for Rejection {
    fn from(violation: Violation) -> Self {
        Self::Refused(Error::forbidden("prohibited_content", violation))
    }
}

async fn admit(
    app: &Arc<App>,
    project: &Project,
    thread: &Thread,
    message: &NewMessage,
    mut admission: Admission,
) -> Result<String, Rejection> {
    let mut text = admission.task.text().to_owned();
    if let Some(violation) = content::screen(&text) {
        return Err(violation.into());
    }
    let (head, attached, memory) = tokio::join!(
        services::check(app, project),
        attachments::prepare(app, &project.id, &message.attachments),
        thread.memory(app.store()),
    );
    let (head, attached, memory) = (head.map_err(Rejection::Refused)?, attached?, memory?);
    if let Some(command) = goal::Command::parse(&text) {
        let (reply, writes) = command.run(app, thread, attached.len()).await?;
        return Ok(answer(app, admission, Ok(reply), writes).await?);
    }

    let waiting = cards::awaiting_answer(app, &project.id, &memory, message.accepts.as_deref()).await?;
    let route = route::choose(app, &admission, message, &memory, waiting.is_some(), &head.base).await?;
    let has_images = attached.iter().any(|file| file.image.is_some()) || memory.summary.has_images;
    let model =
        if has_images { app.models()?.for_images(route.tier) } else { app.models()?.for_tier(route.tier) };
    let model = ModelTerms { id: model.id.clone(), price: model.price, max_output: model.max_output };

    // A question on the side leaves the card open, and its draft where it is.
    let carries_on = route.mode.writes() || memory.last.is_some_and(|last| last.mode == route.mode);
    admission.continues = waiting.filter(|_| carries_on || message.accepts.is_some());
    let closing: Vec<Write> =
        admission.continues.iter().map(|card| cards::accepted(&admission, card)).collect();
    let mut images = Vec::new();
    for attachment in attached {
        text = format!("{text}\n\n{}", attachment.mention);
        images.extend(attachment.image);
    }
    let remark = admission.task.remark().map(String::from);
    admission.task = Task::Message { text: text.trim_start_matches('\n').into(), images, model, remark };
    (admission.mode, admission.tier) = (route.mode, route.tier);
    Ok(start::start_at(app, admission, closing, Some(head)).await?)
}

fn check_size(message: &NewMessage) -> Result<()> {
    if message.text.trim().is_empty() && message.attachments.is_empty() {
        return Err(
            Error::invalid("empty_message", "The message is empty.").hint("Say what you would like done.")
        );
    }
    if message.text.chars().count() > MAX_MESSAGE_CHARACTERS {
        let fault = format!("A message can have {MAX_MESSAGE_CHARACTERS} characters at most.");
        return Err(Error::too_large("message_too_long", fault).hint("Send it in parts."));
    }
    Ok(())
}

/// A client that edits a message keeps its id, but means a new run.
fn run_id(user: &str, project: &Project, message: &NewMessage, text: &str) -> String {
    let Some(id) = &message.id else { return new_id() };
    let mut parts = vec![user, &project.id, &message.thread, id, text];
    parts.extend(message.attachments.iter().map(|attachment| attachment.url.as_str()));
    derived_id(&parts)
}

/// Gives the id of the call's run.
pub(crate) async fn tool(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    name: &str,
    arguments: String,
) -> Result<String> {
    start(app, direct_call(app, user, project, name, arguments)?, Vec::new()).await
}

pub(crate) fn direct_call(
    app: &App,
    user: &str,
    project: &Project,
    name: &str,
    arguments: String,
) -> Result<Admission> {
    let tool = shopwright_tools::find(name, Mode::Build)?;
    Ok(Admission {
        run: new_id(),
        user: user.to_owned(),
        project: project.id.clone(),
        thread: None,
        // A read need not wait for the project.
        mode: if tool.access == Access::Read { Mode::Ask } else { Mode::Build },
        tier: Tier::Simple,
        task: Task::Tool(ToolCall { id: "call".into(), name: tool.name.into(), arguments, native: None }),
        limits: app.settings.limits,
        continues: None,
        at: now(),
    })
}
