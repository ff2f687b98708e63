//! A message, and all that the store has to say about it, read side by side.

use futures::future::OptionFuture;
use shopwright_protocol::{Error, Mode, Result, Tier};
use shopwright_storage::Sealed;

use super::start::Standing;
use crate::{
    App,
    app::{derived_id, new_id, now},
    attachments::Attachment,
    briefing::Background,
    database::Connection,
    rate::Window,
    records::{journal::Journal, project::Project, thread::Thread},
    repository,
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
    /// Sent by a schedule, so it is nobody's answer to an open question.
    pub(crate) is_scheduled: bool,
}

pub(crate) struct Arrival {
    pub(super) user: String,
    pub(super) project: Project,
    pub(super) message: NewMessage,
    pub(super) run: String,
    /// Unix milliseconds.
    pub(super) at: u64,
    /// Whether the run exists already.
    pub(super) is_repeat: bool,
    pub(super) rate: Window,
    pub(super) stored: Stored,
}

/// What the filters, the brief and the admitting commit need.
pub(super) struct Stored {
    pub(super) thread: Thread,
    pub(super) standing: Standing,
    pub(super) background: Background,
    pub(super) connection: Option<Sealed>,
    pub(super) file_count: Option<usize>,
}

impl Arrival {
    /// Only reads. `project` is an id, or the user's name for it.
    pub(crate) async fn read(app: &App, user: &str, project: &str, message: NewMessage) -> Result<Self> {
        let (id, at) = (Project::id_of(app, user, project).await?, now());
        let run = message.run(user, &id);
        let journal = Journal::of(&app.storage, &run);
        let (project, is_repeat, rate, stored) = tokio::join!(
            Project::for_user(app, user, &id),
            OptionFuture::from(message.id.is_some().then(|| journal.has(0))),
            Window::of_user(app, user, "messages", 1),
            Stored::read(app, user, &id, &message.thread, at),
        );
        // First, so that a stranger learns nothing from the others' errors.
        let project = project?;
        message.check_size()?;
        let is_repeat = is_repeat.transpose()? == Some(true);
        Ok(Self { user: user.into(), project, message, run, at, is_repeat, rate: rate?, stored: stored? })
    }
}

impl Stored {
    async fn read(app: &App, user: &str, project: &str, thread: &str, at: u64) -> Result<Self> {
        let thread = Thread::new(project, user, thread)?;
        let (standing, background, connection, file_count) = tokio::try_join!(
            Standing::read(app, user, project, Some(&thread), at),
            Background::read(app, project, &thread),
            Connection::sealed(app, project),
            repository::file_count(app, project),
        )?;
        Ok(Self { thread, standing, background, connection, file_count })
    }
}

impl NewMessage {
    fn check_size(&self) -> Result<()> {
        if self.text.trim().is_empty() && self.attachments.is_empty() {
            return Err(Error::invalid("empty_message", "The message is empty.")
                .hint("Say what you would like done."));
        }
        if self.text.chars().count() > MAX_MESSAGE_CHARACTERS {
            let fault = format!("A message can have {MAX_MESSAGE_CHARACTERS} characters at most.");
            return Err(Error::too_large("message_too_long", fault).hint("Send it in parts."));
        }
        Ok(())
    }

    /// A client that edits a message keeps its id, but means a new run.
    fn run(&self, user: &str, project: &str) -> String {
        let Some(id) = &self.id else { return new_id() };
        let mut parts = vec![user, project, &self.thread, id, &self.text];
        parts.extend(self.attachments.iter().map(|attachment| attachment.url.as_str()));
        derived_id(&parts)
    }
}
