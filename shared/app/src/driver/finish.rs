//! The last step. Everything that ends with a run ends in the same commit as its journal does.

use shopwright_engine::{Admission, Ending, Entry, bill, ending};
use shopwright_protocol::{Receipt, Result};
use shopwright_storage::Write;

use super::Driver;
use crate::{
    app::now,
    hosting::history,
    ledger::{Bill, Payer},
    metrics,
    records::{line, thread::Thread},
};

impl Driver {
    pub(super) async fn finish(&mut self) -> Result<()> {
        loop {
            let Receipt { status, usage, cost_micros, charged_micros: due_micros, .. } = bill(&self.state);
            let payer = Payer::of(&self.state.admission);
            let settlement =
                self.app.ledger().settle(&payer, Bill { status, usage, cost_micros, due_micros }).await?;
            let ending = ending(&self.state, settlement.micros);
            let writes = [settlement.writes, self.closing_writes(&ending).await?].concat();
            let receipt = ending.receipt.clone();
            if self.scribe.append_with(Entry::Finished(Box::new(ending)), writes).await? {
                tracing::info!(%status, cost_micros, turns = self.state.turns, "run finished");
                metrics::run_ended(&receipt, now().saturating_sub(self.state.admission.at));
                return Ok(());
            }
        }
    }

    async fn closing_writes(&self, ending: &Ending) -> Result<Vec<Write>> {
        let admission @ Admission { project, run, mode, .. } = &self.state.admission;
        let mut writes = history::record(project, &ending.receipt);
        if mode.writes() {
            writes.extend(line::leave(self.app.store(), project, run).await?);
        }
        if let Some(thread) = Thread::of(admission)? {
            writes.push(thread.record(admission, Some(&ending.receipt)));
            writes.extend(thread.remember(
                &self.state,
                &ending.receipt,
                self.app.settings.conversation.context_lapse,
            ));
        }
        Ok(writes)
    }
}
