//! Running a turn's tools, and what they can reach outside the draft.

use async_trait::async_trait;
use bytes::Bytes;
use shopwright_engine::{Entry, Outcome, State};
use shopwright_protocol::{ChangeSet, Check, FileChanges, Result, ToolCall, Tree};
use shopwright_services::{
    database::{Api, Database, Report},
    fetch::Fetcher,
};
use shopwright_tools::{Restoration, Workbench, Workshop, run_calls};

use super::{
    Driver, Stepped,
    brief::files_at,
    gate::verification,
    scribe::{Voice, Yields},
};
use crate::{
    App, attachments,
    database::{
        ProjectDatabase, approval,
        release::{self, Change},
    },
    jobs::{Ticket, install::Install},
    records::preferences,
    versions::restore::Restore,
};

impl Driver {
    pub(super) async fn run_tools(&mut self, calls: &[ToolCall], room: usize) -> Stepped<Entry> {
        let (app, state) = (&*self.app, &self.state);
        let work = |voice| async move {
            let base = files_at(app, &state.admission, &state.base).await?;
            let workshop = RunWorkshop { app, state, base: base.clone(), voice };
            let bench = Workbench {
                tree: base.with(&state.draft.files),
                base,
                draft: state.draft.clone(),
                seen: state.seen.clone(),
                messages: &state.messages,
                mode: state.admission.mode,
                room,
                direct: state.admission.model().is_none(),
                workshop: &workshop,
            };
            run_calls(bench, calls).await
        };
        let outcomes = self.scribe.attend(Yields::WORK, work).await??;
        if let Some(outdated) = self.early_check.take_if(|_| outcomes.iter().any(Outcome::changes_the_draft))
        {
            outdated.withdraw(&self.app).await?;
        }
        Ok(Entry::Worked(outcomes))
    }
}

struct RunWorkshop<'a> {
    app: &'a App,
    state: &'a State,
    base: Tree,
    voice: Voice,
}

impl RunWorkshop<'_> {
    fn project(&self) -> &str {
        &self.state.admission.project
    }
}

#[async_trait]
impl Workshop for RunWorkshop<'_> {
    async fn verify(&self, draft: &ChangeSet) -> Result<Vec<Check>> {
        let report = |check| self.voice.report(Entry::Checked(check));
        let checks = verification(self.state, draft)?.result(self.app, report).await??;
        checks.iter().cloned().for_each(report);
        Ok(checks)
    }

    async fn remember(&self, rule: &str) -> Result<()> {
        preferences::save(self.app.store(), &self.state.admission.project, rule).await
    }

    async fn install(&self, files: &FileChanges, packages: Vec<String>, dev: bool) -> Result<FileChanges> {
        let install = Install { base: self.state.base.commit.clone(), files: files.clone(), packages, dev };
        Ticket::new(&self.state.admission, &install)?.result(self.app, drop).await?
    }

    async fn restore(&self, files: &FileChanges, wanted: Restoration) -> Result<Outcome> {
        let State { admission, base, .. } = self.state;
        let restore =
            Restore { user: admission.user.clone(), base: base.commit.clone(), files: files.clone(), wanted };
        Ticket::new(admission, &restore)?.result(self.app, drop).await?
    }

    async fn database(&self) -> Result<Database> {
        ProjectDatabase::of(self.app, self.project()).await?.sql(&self.base).await
    }

    async fn storage(&self) -> Result<Api> {
        ProjectDatabase::of(self.app, self.project()).await?.api().await
    }

    async fn rehearse(&self, changes: &ChangeSet) -> Result<Report> {
        let (app, admission) = (self.app, &self.state.admission);
        let approval = approval::held_by(app, admission).await?;
        let (project, run, approval) = (self.project(), &admission.run, approval.as_ref());
        Change { app, project, run, before: &self.base, changes, approval }.rehearse().await
    }

    async fn migration_version(&self, tree: &Tree) -> Result<String> {
        release::take_version(self.app, self.project(), tree).await
    }

    async fn download(&self, source: &str, max_bytes: usize) -> Result<Bytes> {
        if source.starts_with(attachments::SCHEME) {
            return attachments::original(self.app, self.project(), source).await;
        }
        Ok(self.fetcher().get(source, max_bytes).await?.body)
    }

    fn fetcher(&self) -> &Fetcher {
        &self.app.fetcher
    }
}
