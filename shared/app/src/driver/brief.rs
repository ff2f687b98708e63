//! The first step of a run that admission could not brief: wait for the project, find its head, and gather
//! what the model starts from.

use futures::FutureExt;
use shopwright_engine::{Admission, Base, Brief, Entry, State};
use shopwright_protocol::{ChangeSet, Context, Error, Result, Tree};
use shopwright_services::git::Replay;

use super::{
    Driver, Stepped,
    scribe::{Voice, Yields},
};
use crate::{
    App,
    app::new_id,
    briefing::{self, Background, Footing},
    catalog,
    database::{ProjectDatabase, release},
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
        if admission.mode.writes() && !line::join(app.store(), &admission.project, &admission.run).await? {
            self.scribe.attend(Yields::WAIT, |voice| wait_in_line(app, admission, voice)).await??;
        }
        let brief = self.scribe.attend(Yields::WORK, |_| gather(app, admission)).await??;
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

async fn gather(app: &App, admission: &Admission) -> Result<Brief> {
    let inventory = async {
        admission.model()?;
        catalog::inventory(&ProjectDatabase::of(app, &admission.project).await.ok()?).await
    };
    let (footing, background, inventory) =
        tokio::try_join!(footing(app, admission), background(app, admission), inventory.map(Ok))?;
    Ok(briefing::compose(admission, background, Footing { inventory, ..footing }))
}

async fn footing(app: &App, admission: &Admission) -> Result<Footing> {
    let base = repository::head(app, &Project::load(app, &admission.project).await?).await?;
    let mut footing = Footing { tree: files_at(app, admission, &base).await?, base, ..Footing::default() };
    if let Some(earlier) = &admission.continues {
        let earlier = Journal::of(&app.storage, earlier).state().await?;
        footing.intentions = earlier.intentions_left();
        footing.undoing = earlier.undoing.clone();
        footing.draft = carried_draft(app, admission, earlier, &footing.base, &footing.tree).await?;
    }
    if admission.mode.writes() {
        let database = ProjectDatabase::of(app, &admission.project).await?;
        release::reconcile(&database, &footing.tree, &mut footing.draft).await?;
    }
    Ok(footing)
}

async fn background(app: &App, admission: &Admission) -> Result<Background> {
    let Some(thread) = Thread::of(admission)? else { return Ok(Background::default()) };
    let (mut background, asker) =
        tokio::try_join!(Background::read(app, &admission.project, &thread), thread.asker(app.store()))?;
    if let Some(answered) = asker.filter(|asker| admission.continues.as_ref() == Some(&asker.run)) {
        background.context.questions = answered.asked;
    }
    Ok(background)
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
