//! A message passes, in order: rate, content, services, pasted secrets, images and `/goal`. Only then is a
//! model asked for its mode and tier, and credit reserved.

use std::sync::Arc;

use futures::future::OptionFuture;
use shopwright_checks::content::{self, Violation};
use shopwright_engine::{Admission, ModelTerms, Task};
use shopwright_protocol::{Error, ErrorKind, Mode, Result, Tier};
use shopwright_storage::unix_millis;

use super::{
    Arrival, NewMessage, goal,
    route::Router,
    secrets,
    services::Services,
    start::{self, HeadStart, answer},
};
use crate::{App, app::new_id, attachments, briefing, cards, watchdog::Watchdog};

pub(super) enum Rejection {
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

impl Arrival {
    /// Gives the id of the message's run. A message that is turned away for what it says, for a broken service
    /// or for want of credit has a run too, whose receipt says why.
    pub(crate) async fn admit(self, app: &Arc<App>) -> Result<String> {
        if self.is_repeat {
            return Ok(self.run);
        }
        self.rate.check(unix_millis())?;
        let (admission, mut classifier_micros) = (self.unasked(app), 0);
        let admitted = self.filter(app, admission.clone(), &mut classifier_micros).await;
        // Only now, since this writes to the books that the admitting commit relied on.
        if let Err(error) = app.ledger().absorb(classifier_micros, admission.at).await {
            tracing::warn!(%error, "cannot count the classifier's cost");
        }
        match admitted {
            // A refusal has an id of its own, so that the same message can be sent again once the cause is mended.
            Err(Rejection::Refused(why)) => {
                answer(app, Admission { run: new_id(), ..admission }, Err(why), Vec::new()).await
            }
            Err(Rejection::Error(error)) => Err(error),
            Ok(run) => Ok(run),
        }
    }

    fn unasked(&self, app: &App) -> Admission {
        // Masking comes first of all, because even a message that is refused is stored.
        let (text, remark) = secrets::mask(&self.message.text, &self.project);
        Admission {
            run: self.run.clone(),
            user: self.user.clone(),
            project: self.project.id.clone(),
            thread: Some(self.message.thread.clone()),
            mode: self.message.mode.unwrap_or(Mode::Ask),
            tier: self.message.tier.unwrap_or(Tier::Simple),
            task: Task::Unasked { text, remark },
            limits: app.settings.limits,
            continues: None,
            commits_publish: self.project.commits_publish,
            at: self.at,
        }
    }

    async fn filter(
        self,
        app: &Arc<App>,
        mut admission: Admission,
        classifier_micros: &mut u64,
    ) -> Result<String, Rejection> {
        let Self { project, message, rate, stored, .. } = self;
        let text = admission.task.text().to_owned();
        let counting = rate.take(app.store(), unix_millis());
        if let Some(violation) = content::screen(&text) {
            counting.await?;
            return Err(violation.into());
        }
        let (command, mut watchdog) = (goal::Command::parse(&text), Watchdog::default());
        let (counted, services, attached, posted) = tokio::join!(
            counting,
            Services::check(app, &project, stored.connection),
            attachments::prepare(app, &project.id, &message.attachments),
            OptionFuture::from(command.is_none().then(|| watchdog.post(app, &admission.run))),
        );
        counted?;
        let (services, attached) = (services.map_err(Rejection::Refused)?, attached?);
        posted.transpose()?;
        if let Some(command) = command {
            let (reply, writes) = command.run(app, &stored.thread, attached.len()).await?;
            return Ok(answer(app, admission, Ok(reply), writes).await?);
        }

        let (standing, NewMessage { mode, accepts, .. }) = (stored.standing, &message);
        let memory = standing.memory()?;
        let waiting = cards::awaiting_answer(app, &project.id, memory, accepts.as_deref()).await?;
        let waiting = waiting.filter(|_| !message.is_scheduled);
        let router = Router {
            admission: &admission,
            message: &message,
            standing: &standing,
            answers_card: waiting.is_some(),
            file_count: if services.base.commit.is_none() { Some(0) } else { stored.file_count },
        };
        let may_write = mode.is_none_or(Mode::writes);
        let loading = async { Ok(services.footing(app, &project.id, may_write).await) };
        let (route, footing) = tokio::try_join!(router.choose(app, classifier_micros), loading)?;

        // A question on the side leaves the card open, and its draft where it is.
        let carries_on =
            route.mode.writes() || memory.asker.as_ref().is_some_and(|asker| asker.mode == route.mode);
        admission.continues = waiting.filter(|_| carries_on || accepts.is_some());
        admission.task = task(app, &admission.task, attached, route.tier, memory.summary.has_images)?;
        (admission.mode, admission.tier) = (route.mode, route.tier);

        let closing = admission.continues.iter().map(|card| cards::accepted(&admission, card)).collect();
        let brief = footing.filter(|_| admission.continues.is_none()).map(|mut footing| {
            if !route.mode.writes() {
                footing.draft = Default::default();
            }
            briefing::compose(&admission, stored.background, footing)
        });
        Ok(start::start_with(
            app,
            admission,
            closing,
            HeadStart { watchdog, standing: Some(standing), brief },
        )
        .await?)
    }
}

/// The message as its model is to get it.
fn task(
    app: &App,
    unasked: &Task,
    attached: Vec<attachments::Prepared>,
    tier: Tier,
    thread_has_images: bool,
) -> Result<Task> {
    let (mut text, mut images) = (unasked.text().to_owned(), Vec::new());
    for attachment in attached {
        text = format!("{text}\n\n{}", attachment.mention);
        images.extend(attachment.image);
    }
    let needs_sight = thread_has_images || !images.is_empty();
    let model = if needs_sight { app.models()?.for_images(tier) } else { app.models()?.for_tier(tier) };
    Ok(Task::Message {
        text: text.trim_start_matches('\n').into(),
        images,
        model: ModelTerms { id: model.id.clone(), price: model.price, max_output: model.max_output },
        remark: unasked.remark().map(String::from),
    })
}
