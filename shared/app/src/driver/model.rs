//! One try at one model call.

use std::{future::pending, time::Duration};

use shopwright_engine::Entry;
use shopwright_models::{Delta, Request};
use shopwright_protocol::{Context, Error};
use tokio::{sync::watch, time::sleep};

use super::{Driver, Interruption, Stepped, gate::verification, scribe::Yields};
use crate::{
    App,
    jobs::{Ticket, verify::Verify},
};

/// Text that a tool call follows within this time was only a preamble.
const PREAMBLE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq)]
enum Writing {
    Nothing,
    Text,
    Calls,
}

impl Driver {
    pub(super) async fn call_model(&mut self, after: Duration, max_output: u32) -> Stepped<Entry> {
        if !after.is_zero() {
            self.scribe.attend(Yields::WORK, |_| sleep(after)).await?;
        }
        if !self.state.has_asked() {
            self.record(Entry::Asked { max_output }).await?;
        }
        if self.early_check.is_none() && !self.state.draft.files.is_empty() {
            self.early_check = Some(verification(&self.state, &self.state.draft)?);
        }

        let (app, state, early_check) = (&*self.app, &self.state, self.early_check.as_ref());
        let (terms, brief) =
            state.admission.model().zip(state.brief.as_ref()).context("a call came too early")?;
        let model = app.models()?.by_id(&terms.id).ok_or_else(|| {
            Error::conflict("model_changed", format_args!("The model {} is no longer configured.", terms.id))
                .hint("Send the message again.")
        })?;
        let request = Request {
            system: &brief.system,
            tools: &brief.tools,
            messages: &state.messages,
            max_output,
            cache_key: &state.admission.project,
        };
        let streamed = self.scribe.attend(Yields::WORK, |voice| async move {
            let (writing, observed) = watch::channel(Writing::Nothing);
            let mut on_delta = |delta: Delta<'_>| match delta {
                Delta::Text(text) => {
                    voice.say(text);
                    if *writing.borrow() == Writing::Nothing {
                        writing.send_replace(Writing::Text);
                    }
                }
                Delta::CallStarted { name, .. } => {
                    voice.begin_call(name);
                    writing.send_replace(Writing::Calls);
                }
                Delta::Reasoning(_) => {}
            };
            tokio::select! {
                reply = model.stream(request, &mut on_delta) => reply,
                never = check_during_summary(app, early_check, observed) => match never {},
            }
        });
        match streamed.await? {
            Ok(reply) => Ok(Entry::Replied(reply)),
            Err(failure) => {
                tracing::warn!(error = %failure.error, "a model call failed");
                self.scribe.save_text().await.map_err(Interruption::Retreat)?;
                Ok(Entry::Broke(failure))
            }
        }
    }
}

/// A model that has staged changes and turns to prose is most likely summing up, so the gate can start.
async fn check_during_summary(
    app: &App,
    check: Option<&Ticket<Verify>>,
    mut writing: watch::Receiver<Writing>,
) -> std::convert::Infallible {
    if let Some(check) = check {
        _ = writing.changed().await;
        sleep(PREAMBLE).await;
        let is_summing_up = *writing.borrow() == Writing::Text;
        if is_summing_up && let Err(error) = check.submit(app).await {
            tracing::warn!(%error, "cannot start the gate early");
        }
    }
    pending().await
}
