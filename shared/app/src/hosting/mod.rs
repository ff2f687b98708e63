//! A project's site: where it is hosted, and the work that puts a commit there and keeps it healthy.

pub(crate) mod checklist;
pub(crate) mod checkup;
pub(crate) mod domain;
mod edition;
pub(crate) mod embedded;
mod errand;
pub(crate) mod history;
pub(crate) mod payments;
pub(crate) mod record;
mod scan;
pub(crate) mod secrets;

use shopwright_protocol::{Error, Result};
use shopwright_services::{fetch::Fetcher, host::Host, netlify::Netlify};

use self::{edition::Edition, embedded::EmbeddedHost, record::Hosting};

struct ProjectHost<'a> {
    host: Box<dyn Host + 'a>,
    is_embedded: bool,
    /// Can reach the host's sites, and nothing private besides.
    fetcher: Fetcher,
}

impl<'a> ProjectHost<'a> {
    /// Netlify once it is connected, and until then this machine. Previews stay here for as long as the database does.
    async fn of(edition: &Edition<'a>) -> Result<Self> {
        let (app, project) = (edition.app, &edition.project.id);
        let stays_here = edition.is_draft && app.local.is_some() && edition.lacks_a_supabase().await?;
        if !stays_here && let Some(netlify) = Hosting::load(app, project).await?.netlify(app, project).await?
        {
            let fetcher = fetcher(Netlify::is_local(&app.settings.hosting.netlify_api));
            return Ok(Self { host: Box::new(netlify), is_embedded: false, fetcher });
        }
        let host = EmbeddedHost::open(app, project, edition.purpose()).await?;
        let door = host.address();
        let fetcher = Fetcher::default().trusting(move |socket| socket == door);
        Ok(Self { host: Box::new(host), is_embedded: true, fetcher })
    }
}

/// The sites of an emulator on this machine are on this machine too.
fn fetcher(is_local: bool) -> Fetcher {
    Fetcher::default().trusting(move |socket| is_local && socket.ip().is_loopback())
}

fn needs_netlify(why: &str) -> Error {
    Error::conflict("netlify_disconnected", why)
        .hint("The project's owner connects it with `shopwright connect netlify`.")
}
