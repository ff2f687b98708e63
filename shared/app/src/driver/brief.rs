//! The first step: wait for the project, find its head, and gather what the model starts from.

use shopwright_engine::{Admission, Base, Brief, Entry, State, prompt};
use shopwright_protocol::{ChangeSet, Context, Error, Result, Tree};
use shopwright_services::git::Replay;

use super::{
    Driver, Stepped, context,
    scribe::{Voice, Yields},
};
use crate::{
    App,
    app::new_id,
    catalog,
    database::release,
    jobs::{Ticket, sync::Snapshot},
    records::{
        journal::Journal,
        line,
        project::{self, Project},
        thread::Thread,
    },
    repository,
};

impl Driver {
    pub(super) async fn brief(&mut self) -> Stepped<Entry> {
        let (app, admission) = (&*self.app, &self.state.admission);
        let base = self.admitted_base.take();
        if admission.mode.writes()
            && base.is_none()
            && !line::join(app.store(), &admission.project, &admission.run).await?
        {
            self.scribe.attend(Yields::WAIT, |voice| wait_in_line(app, admission, voice)).await??;
        }
        let brief = self.scribe.attend(Yields::WORK, |_| gather(app, admission, base)).await??;
        Ok(Entry::Briefed(Box::new(brief)))
    }
}

async fn wait_in_line(app: &App, admission: &Admission, voice: Voice) -> Result<()> {
    voice.report(Entry::Notice("Waiting for another change to this project to finish.".into()));
    let mut watch = app.store().watch(&project::partition(&admission.project));
    while !line::join(app.store(), &admission.project, &admission.run).await? {
        watch.changed().await;
    }
    Ok(())
}

async fn gather(app: &App, admission: &Admission, base: Option<Base>) -> Result<Brief> {
    let code = async {
        let base = match base {
            Some(base) => base,
            None => repository::head(app, &Project::load(app, &admission.project).await?).await?,
        };
        let tree = files_at(app, admission, &base).await?;
        let (mut draft, intentions) = match &admission.continues {
            Some(earlier) => {
                let earlier = Journal::of(&app.storage, earlier).state().await?;
                let intentions = earlier.intentions_left();
                (carried_draft(app, admission, earlier, &base, &tree).await?, intentions)
            }
            None => Default::default(),
        };
        if admission.mode.writes() {
            release::reconcile(app, &admission.project, &tree, &mut draft).await?;
        }
        Ok((base, tree, draft, intentions))
    };
    let memory = async {
        let Some(thread) = Thread::of(admission)? else { return Ok(Default::default()) };
        tokio::try_join!(thread.history(app.store()), thread.seen(app.store()))
    };
    let inventory = async {
        Ok(if admission.model().is_some() { catalog::inventory(app, &admission.project).await } else { None })
    };
    let ((base, tree, draft, intentions), (history, seen), mut context, inventory) =
        tokio::try_join!(code, memory, context::gather(app, admission), inventory)?;

    let mut brief = Brief { base, history, seen, draft, intentions, ..Brief::default() };
    if admission.model().is_some() {
        brief.tools = shopwright_tools::specs(admission.mode);
        let tree = tree.with(&brief.draft.files);
        context.store_info = catalog::store_info(&tree, inventory.as_ref());
        brief.system = prompt::system(admission.mode, &brief.tools, &context, &tree);
    }
    Ok(brief)
}

/// A base's files as a model may see them, after a sync if there is no snapshot of it.
pub(super) async fn files_at(app: &App, admission: &Admission, base: &Base) -> Result<Tree> {
    let Some(commit) = &base.commit else { return Ok(Tree::default()) };
    if let Some(tree) = repository::snapshot(app, &admission.project, commit).await? {
        return Ok(tree);
    }
    let sync = Snapshot { commit: commit.clone(), request: new_id() };
    Ticket::new(admission, &sync)?.result(app, drop).await??;
    repository::snapshot(app, &admission.project, commit).await?.context("a sync left no snapshot")
}

/// The draft of the run that this one continues, moved to the current head.
async fn carried_draft(
    app: &App,
    admission: &Admission,
    earlier: State,
    base: &Base,
    tree: &Tree,
) -> Result<ChangeSet> {
    if earlier.base == *base || earlier.draft.files.is_empty() {
        return Ok(earlier.draft);
    }
    let then = files_at(app, admission, &earlier.base).await?;
    match Replay::of(&then, &then.with(&earlier.draft.files), tree) {
        Replay::Clean(files) => Ok(ChangeSet { files, ..earlier.draft }),
        Replay::Conflict(paths) => Err(Error::conflict(
            "draft_outdated",
            format_args!("{} changed since this was prepared, so nothing was done.", paths.join(", ")),
        )
        .hint("Ask for the change again.")),
    }
}
