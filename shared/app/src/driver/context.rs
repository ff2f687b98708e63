//! What the model is told of this shop and this thread, beside the files and the history.

use shopwright_engine::{Admission, prompt::Context};
use shopwright_protocol::Result;

use crate::{
    App,
    hosting::secrets,
    records::{preferences, thread::Thread},
};

pub(super) async fn gather(app: &App, admission: &Admission) -> Result<Context> {
    let (Some(thread), store) = (Thread::of(admission)?, app.store()) else { return Ok(Context::default()) };
    let (preferences, secrets, goal, last) = tokio::try_join!(
        preferences::list(store, &admission.project),
        secrets::list(app, &admission.project),
        thread.goal(store),
        thread.last_run(store)
    )?;
    let answered = last.filter(|last| admission.continues.as_ref() == Some(&last.run));
    Ok(Context {
        store_info: None,
        preferences: preferences.into_iter().map(|preference| preference.rule).collect(),
        secrets: secrets.into_iter().map(|secret| secret.name).collect(),
        goal,
        questions: answered.map(|last| last.asked).unwrap_or_default(),
    })
}
