//! Admission: a message or a tool call becomes a run, exactly once.

use std::sync::Arc;

use shopwright_engine::{Admission, Entry, ModelTerms, Task};
use shopwright_protocol::{Error, Mode, Result, Tier, ToolCall};
use shopwright_storage::Expect;
use shopwright_tools::Access;

use crate::{
    App,
    app::{derived_id, new_id, now},
    driver,
    records::{
        commit,
        journal::Journal,
        lease::Lease,
        project::{self, Project},
        signals::Signals,
        thread::Thread,
    },
    watchdog,
};

const MAX_MESSAGE_CHARACTERS: usize = 100_000;

pub(crate) struct NewMessage {
    pub(crate) thread: String,
    /// The client's name for the message. Sending it again joins the run that it began.
    pub(crate) id: Option<String>,
    pub(crate) text: String,
    pub(crate) mode: Option<Mode>,
    pub(crate) tier: Option<Tier>,
}

/// Gives the id of the message's run.
pub(crate) async fn message(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    message: NewMessage,
) -> Result<String> {
    let NewMessage { thread, id, text, mode, tier } = message;
    if text.trim().is_empty() {
        return Err(
            Error::invalid("empty_message", "The message is empty.").hint("Say what you would like done.")
        );
    }
    if text.chars().count() > MAX_MESSAGE_CHARACTERS {
        let fault = format!("A message can have {MAX_MESSAGE_CHARACTERS} characters at most.");
        return Err(Error::too_large("message_too_long", fault).hint("Send it in parts."));
    }
    let (mode, tier) = (mode.unwrap_or(Mode::Build), tier.unwrap_or(Tier::Medium));
    let model = app.models()?.for_tier(tier);
    let model = ModelTerms { id: model.id.clone(), price: model.price, max_output: model.max_output };
    let admission = Admission {
        // A client that edits a message keeps its id, but means a new run.
        run: id.map_or_else(new_id, |id| derived_id(&[user, &project.id, &thread, &id, &text])),
        user: user.to_owned(),
        project: project.id.clone(),
        thread: Some(thread),
        mode,
        tier,
        task: Task::Message { text, images: Vec::new(), model },
        limits: app.settings.limits,
        continues: None,
        at: now(),
    };
    start(app, admission).await
}

/// Gives the id of the call's run.
pub(crate) async fn tool(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    name: &str,
    arguments: String,
) -> Result<String> {
    let tool = shopwright_tools::find(name, Mode::Build)?;
    let admission = Admission {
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
    };
    start(app, admission).await
}

/// Stores the run and starts to drive it, unless it exists already.
async fn start(app: &Arc<App>, admission: Admission) -> Result<String> {
    let run = admission.run.clone();
    let journal = Journal::of(&app.storage, &run);
    let (lease, take_lease) = Lease::propose(app, Signals(&run).driver_lease(), Expect::Anything);
    let mut writes = vec![take_lease, project::index_run(&admission)];
    writes.extend(Thread::of(&admission)?.map(|thread| thread.record(&admission, None)));

    // The watchdog goes first, so that no crash can leave a run that nothing watches.
    let first = Entry::Admitted(Box::new(admission.clone()));
    let (write_first, ()) =
        tokio::try_join!(journal.write(&admission.project, 0, &first), watchdog::post(app, &run))?;
    writes.push(write_first);
    if commit(app.store(), writes).await? {
        app.spawn(driver::drive(app.clone(), lease, vec![first])?);
    }
    Ok(run)
}
