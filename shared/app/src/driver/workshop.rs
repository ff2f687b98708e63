//! Running a turn's tools, and what they can reach outside the draft.

use async_trait::async_trait;
use shopwright_engine::{Entry, Outcome, State};
use shopwright_protocol::{ChangeSet, Check, FileChanges, Result, ToolCall};
use shopwright_tools::{Workbench, Workshop, run_calls};

use super::{
    Driver, Stepped,
    brief::files_at,
    gate::verification,
    scribe::{Voice, Yields},
};
use crate::{
    App,
    jobs::{Ticket, install::Install},
    records::preferences,
};

impl Driver {
    pub(super) async fn run_tools(&mut self, calls: &[ToolCall], room: usize) -> Stepped<Entry> {
        let (app, state) = (&*self.app, &self.state);
        let work = |voice| async move {
            let base = files_at(app, &state.admission, &state.base).await?;
            let bench = Workbench {
                tree: base.with(&state.draft.files),
                base,
                draft: state.draft.clone(),
                seen: state.seen.clone(),
                mode: state.admission.mode,
                room,
                direct: state.admission.model().is_none(),
                workshop: &RunWorkshop { app, state, voice },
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
    voice: Voice,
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
}
