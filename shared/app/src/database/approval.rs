//! The owner's approval of SQL that loses or exposes data.

use shopwright_engine::Admission;
use shopwright_protocol::{Card, Migration, Result};
use shopwright_services::database::Approval;

use crate::{
    App,
    cards::{self, CardState},
    records::journal::Journal,
};

/// What this run may do that others may not. A card is accepted once, by one run, so that is all it is good for.
pub(crate) async fn held_by(app: &App, admission: &Admission) -> Result<Option<Approval>> {
    let Some(asker) = &admission.continues else { return Ok(None) };
    if cards::state(app, &admission.project, asker).await?
        != (CardState::Accepted { run: admission.run.clone() })
    {
        return Ok(None);
    }
    let asker = Journal::of(&app.storage, asker).state().await?;
    let Some(Card::Approval { sql: Some(shown), reasons, rows, .. }) =
        asker.ending.and_then(|end| end.receipt.card)
    else {
        return Ok(None);
    };
    let files = asker.draft.files.iter();
    let migrations =
        files.filter_map(|(path, content)| Migration::from_file(path, content.as_ref()?.text()?));
    let staged =
        migrations.map(|migration| migration.sql).chain(asker.draft.actions.iter().map(|it| it.sql.clone()));
    Ok(Some(Approval { sql: staged.filter(|sql| shown.contains(sql)).collect(), reasons, rows }))
}
