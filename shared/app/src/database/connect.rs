//! Connecting a project to its owner's Supabase, and moving out of the embedded database.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Migration, Result, Tree};
use shopwright_services::database::{Api, Database, Management, Scope};
use utoipa::ToSchema;

use super::{
    ProjectDatabase,
    connection::{Connection, Route},
};
use crate::{
    App,
    records::{line, project::Project},
    repository::head_files,
};

/// Either `project` and `token`, for supabase.com, or `database_url`, `api_url` and both keys.
#[derive(Deserialize, ToSchema)]
pub(crate) struct Credentials {
    /// The project's reference, or its address in the dashboard.
    project: Option<String>,
    /// A personal access token.
    #[schema(value_type = Option<String>)]
    token: Option<SecretString>,
    /// The default is https://api.supabase.com.
    management_url: Option<String>,
    #[schema(value_type = Option<String>)]
    database_url: Option<SecretString>,
    /// What supabase-js connects to. For supabase.com, only if the project has a domain of its own.
    api_url: Option<String>,
    publishable_key: Option<String>,
    #[schema(value_type = Option<String>)]
    secret_key: Option<SecretString>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Connected {
    url: String,
    /// What was copied from the embedded database. Nothing is, to a database that has tables already.
    moved: Option<Moved>,
}

#[derive(Serialize, ToSchema)]
struct Moved {
    rows: u64,
    images: usize,
}

/// Saves nothing until the database and its storage have both answered.
pub(crate) async fn connect(app: &App, project: &Project, credentials: Credentials) -> Result<Connected> {
    let (route, api) = credentials.resolve(app, &project.owner).await?;
    let database = route.database()?;
    let no_run_begins = line::while_empty(app.store(), &project.id).await?.ok_or_else(line::busy)?;

    let (old, head) = tokio::try_join!(ProjectDatabase::of(app, &project.id), head_files(app, project))?;
    let mut connection = Connection::new(&project.owner, route, api.clone());
    connection.former_images = old.former_images().map(String::from);
    let has_content = old.exists() && !old.is_connected() && Migration::all_in(&head).next().is_some();
    let mut moved = None;
    if has_content {
        connection.former_images = Some(old.api().await?.image_url(""));
    }
    if has_content && database.is_empty().await? {
        api.ensure_bucket().await?;
        moved = Some(move_out(&old, &head, &database, &api).await?);
    } else {
        database.set_up(&head).await?;
        ensure_it_fits(&database, &head).await?;
        api.ensure_bucket().await?;
    }
    connection.save(app, &project.id, no_run_begins).await.map_err(|error| match moved {
        Some(_) if error == line::busy() => {
            error.hint("Nothing was connected, and the copy in Supabase may lack that change. Empty it, and connect again.")
        }
        _ => error,
    })?;
    Ok(Connected { url: api.url, moved })
}

/// Our scaffold cannot run on another application's database. Other projects may have made their tables by hand.
async fn ensure_it_fits(database: &Database, head: &Tree) -> Result<()> {
    let Some(first) = Migration::all_in(head).next().filter(|_| head.is_on_scaffold()) else {
        return Ok(());
    };
    if database.history(head).await?.has(&first) {
        return Ok(());
    }
    Err(Error::conflict(
        "database_not_empty",
        "That database has tables already, and they are not this shop's.",
    )
    .hint(
        "Nothing was changed. Connect a new Supabase project, or run `supabase db push` on this one first.",
    ))
}

/// The embedded database stays as it is, with the test orders in it.
async fn move_out(old: &ProjectDatabase<'_>, head: &Tree, database: &Database, api: &Api) -> Result<Moved> {
    let old_api = old.api().await?;
    let backup = old.sql(head).await?.back_up(&old_api, Scope::WithoutCustomers).await?;
    for batch in backup.images.chunks(12) {
        api.upload(&futures::future::try_join_all(batch.iter().map(|image| old_api.download(image))).await?)
            .await?;
    }
    database.move_in(head, api, &backup).await?;
    Ok(Moved { rows: backup.row_count(), images: backup.images.len() })
}

impl Credentials {
    async fn resolve(self, app: &App, owner: &str) -> Result<(Route, Api)> {
        let trimmed = |secret: SecretString| secret.expose_secret().trim().to_owned();
        let api_url =
            self.api_url.map(|url| url.trim().trim_end_matches('/').trim_end_matches("/rest/v1").to_owned());
        let route = match (self.project, self.token, self.database_url) {
            (Some(project), Some(token), None) => {
                let api = self.management_url.unwrap_or_else(|| Management::API.into());
                Route::Management { api, project, token: trimmed(token) }
            }
            (None, _, Some(url)) => Route::Postgres { url: trimmed(url) },
            _ => return Err(incomplete()),
        };
        route.ensure_allowed(app, owner).await?;
        let database = route.database()?;
        database.check().await?;
        let api = match (database, api_url, self.publishable_key, self.secret_key) {
            (Database::Supabase(project), url, ..) => {
                let api = project.api().await?;
                Api { url: url.unwrap_or(api.url), ..api }
            }
            (_, Some(url), Some(publishable), Some(secret)) => {
                Api { url, publishable_key: publishable.trim().into(), secret_key: trimmed(secret).into() }
            }
            _ => return Err(incomplete()),
        };
        // It is built into the site, where anyone can read it.
        if !shopwright_checks::secrets::find(&api.publishable_key).is_empty()
            || api.publishable_key == api.secret_key.expose_secret()
        {
            return Err(Error::invalid("bad_api_key", "The publishable key is a secret one.")
                .hint("Give the key that starts with sb_publishable_, or the anon key."));
        }
        app.ensure_reachable(owner, &api.url).await?;
        Ok((route, api))
    }
}

fn incomplete() -> Error {
    Error::invalid("incomplete_connection", "That is not enough to connect to Supabase.").hint(
        "For supabase.com, give the project's reference and an access token. For a Supabase of your own, give its \
         Postgres connection string, its API's URL and both of its keys.",
    )
}
