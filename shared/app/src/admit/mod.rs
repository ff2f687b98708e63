//! Admission: a message or a tool call becomes a run, exactly once.
//!
//! On AWS a message costs three trips in sequence: one to read all that is stored ([`Arrival`]), one beside
//! the remote checks ([`filters`]), and one commit ([`start`]).

mod arrival;
mod filters;
mod goal;
mod route;
mod secrets;
mod services;
mod start;

use std::sync::Arc;

use shopwright_engine::{Admission, Task};
use shopwright_protocol::{Mode, Result, Tier, ToolCall};
use shopwright_storage::unix_millis;
use shopwright_tools::Access;

pub(crate) use self::{
    arrival::{Arrival, NewMessage},
    start::{answer, start},
};
use crate::{
    App,
    app::{new_id, now},
    rate::Window,
    records::project::Project,
};

const TOOL_CALLS_PER_MESSAGE: usize = 5;

/// Gives the id of the message's run, in a project of the user's that is named by its id or its name.
pub(crate) async fn message(
    app: &Arc<App>,
    user: &str,
    project: &str,
    message: NewMessage,
) -> Result<String> {
    Arrival::read(app, user, project, message).await?.admit(app).await
}

/// Gives the id of the call's run.
pub(crate) async fn tool(
    app: &Arc<App>,
    user: &str,
    project: &Project,
    name: &str,
    arguments: String,
) -> Result<String> {
    let call = direct_call(app, user, project, name, arguments)?;
    // No model is paid for, but each may run a builder.
    if call.mode.writes() {
        let rate = Window::of_user(app, user, "tool calls", TOOL_CALLS_PER_MESSAGE).await?;
        rate.take(app.store(), unix_millis()).await?;
    }
    start(app, call, Vec::new()).await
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
        commits_publish: project.commits_publish,
        at: now(),
    })
}
