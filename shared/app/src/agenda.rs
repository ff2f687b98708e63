//! What is due at a set time: automations, looks at sites and domains, and alerts to send. The worker on
//! AWS and the local server turn the same clock.

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_protocol::Result;
use shopwright_storage::{Expect, Item, Key, Range, Write};

use crate::{
    App,
    alerts::Dispatch,
    automations,
    hosting::{checkup, domain::DomainWatch},
};

const PARTITION: &str = "agenda";
const PAGE: usize = 100;
const AT_ONCE: usize = 8;
const LOCAL_TICK: Duration = Duration::from_secs(15);

#[derive(Serialize, Deserialize)]
pub(crate) struct Appointment {
    pub(crate) at: Timestamp,
    pub(crate) business: Business,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Business {
    Automation {
        project: String,
        id: String,
    },
    /// Of how an automation's latest runs went.
    Review {
        project: String,
        id: String,
    },
    Domain(DomainWatch),
    Checkup {
        project: String,
        is_second_look: bool,
    },
    Dispatch(Dispatch),
}

impl Appointment {
    /// An appointment that has become pointless is not cancelled: it is dropped when its time comes.
    pub(crate) fn book(&self) -> Write {
        let name = match &self.business {
            Business::Automation { id, .. } => format!("automation#{id}"),
            Business::Review { id, .. } => format!("review#{id}"),
            Business::Domain(watch) => format!("domain#{}", watch.name()),
            Business::Checkup { project, .. } => format!("checkup#{project}"),
            Business::Dispatch(dispatch) => format!("dispatch#{}", dispatch.alert.id),
        };
        Write::put(Key::new(PARTITION, format!("{}#{name}", sortable(self.at))), self)
    }
}

pub(crate) fn sortable(moment: Timestamp) -> String {
    format!("{:015}", moment.as_millisecond())
}

impl App {
    /// Does all that is due. Any number of processes may tick at once, and any tick may be missed.
    pub async fn tick(self: &Arc<Self>) -> Result<()> {
        self.tick_at(Timestamp::now()).await
    }

    pub async fn tick_at(self: &Arc<Self>, now: Timestamp) -> Result<()> {
        let (mut range, horizon) = (Range::prefix(PARTITION, ""), format!("{}$", sortable(now)));
        loop {
            let mut due = self.store().range(range.limit(PAGE)).await?;
            due.retain(|item| item.key.sort < horizon);
            let Some(last) = due.last() else { return Ok(()) };
            range = Range::prefix(PARTITION, "").after(last.key.sort.clone());
            // One that fails stays due, and holds up no other.
            let keep = |item: Item| async move {
                if let Err(error) = keep(self, &item, now).await {
                    tracing::warn!(%error, appointment = item.key.sort, "left for the next tick");
                }
            };
            stream::iter(due).for_each_concurrent(AT_ONCE, keep).await;
        }
    }

    /// Ticks in the background until the app is halted.
    pub fn start_clock(self: &Arc<Self>) {
        let app = self.clone();
        self.spawn(async move {
            loop {
                if let Err(error) = app.tick().await {
                    tracing::warn!(%error, "cannot read the agenda");
                }
                tokio::time::sleep(LOCAL_TICK).await;
            }
        });
    }
}

/// The work comes first and is safe to repeat; striking the appointment and booking the next is one commit.
async fn keep(app: &Arc<App>, item: &Item, now: Timestamp) -> Result<()> {
    let Appointment { at, business } = item.decode()?;
    let mut writes = match business {
        Business::Automation { project, id } => automations::fire(app, &project, &id, at, now).await?,
        Business::Review { project, id } => automations::review(app, &project, &id, now).await?,
        Business::Checkup { project, is_second_look } => {
            checkup::look(app, &project, is_second_look, now).await?
        }
        Business::Dispatch(dispatch) => dispatch.send(app, now).await?.into_iter().collect(),
        Business::Domain(watch) => {
            let again = watch.look(app, now).await?;
            again.map(|at| Appointment { at, business: Business::Domain(watch) }.book()).into_iter().collect()
        }
    };
    writes.push(Write::delete(item.key.clone()).expect(Expect::Version(item.version)));
    app.store().commit(writes).await.map(drop)
}
