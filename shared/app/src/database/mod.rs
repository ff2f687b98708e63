//! A project's database: the Supabase that its owner connected, or else the embedded one.

pub(crate) mod approval;
pub(crate) mod connect;
mod connection;
pub(crate) mod release;

use shopwright_gate::backend::Embedded;
use shopwright_protocol::{Error, Result, Tree};
use shopwright_services::database::{Api, Database};

pub(crate) use self::connection::Connection;
use crate::App;

/// Finding it starts nothing. Using the embedded one starts it.
pub(crate) struct ProjectDatabase<'a> {
    app: &'a App,
    project: &'a str,
    place: Place<'a>,
}

enum Place<'a> {
    Connected(Box<Connection>),
    Embedded(&'a Embedded),
    Nowhere,
}

impl<'a> ProjectDatabase<'a> {
    pub(crate) async fn of(app: &'a App, project: &'a str) -> Result<Self> {
        Ok(Self::with(app, project, Connection::load(app, project).await?))
    }

    pub(crate) fn with(app: &'a App, project: &'a str, connection: Option<Connection>) -> Self {
        let place = match (connection, &app.local) {
            (Some(connection), _) => Place::Connected(Box::new(connection)),
            (None, Some(local)) => Place::Embedded(&local.databases),
            (None, None) => Place::Nowhere,
        };
        Self { app, project, place }
    }

    /// Whether it is a Supabase that a deployed site could reach.
    pub(crate) fn is_connected(&self) -> bool {
        matches!(self.place, Place::Connected(_))
    }

    /// False until something has needed it. It then gets the repository's migrations all at once.
    pub(crate) fn exists(&self) -> bool {
        match self.place {
            Place::Connected(_) => true,
            Place::Embedded(embedded) => embedded.exists(self.project),
            Place::Nowhere => false,
        }
    }

    fn former_images(&self) -> Option<&str> {
        match &self.place {
            Place::Connected(connection) => connection.former_images.as_deref(),
            _ => None,
        }
    }

    /// Fails, with the cause and the mend, if a connected database is paused or no longer lets us in.
    pub(crate) async fn check(&self) -> Result<()> {
        if self.is_connected() { self.as_it_is().await?.check().await } else { Ok(()) }
    }

    pub(crate) async fn send_sign_ins_to(&self, url: &str) -> Result<()> {
        match &self.place {
            Place::Connected(connection) => match connection.database(self.app).await? {
                Database::Supabase(project) => project.send_sign_ins_to(url).await,
                Database::Postgres(_) => {
                    Err(Error::conflict("no_management_api", "A connection string cannot set it."))
                }
            },
            _ => Ok(()),
        }
    }

    /// `head` is the repository's, whose migrations a new database is given first.
    pub(crate) async fn sql(&self, head: &Tree) -> Result<Database> {
        let database = self.as_it_is().await?;
        database.set_up(head).await?;
        Ok(database)
    }

    /// Without giving a new one the migrations first.
    pub(crate) async fn as_it_is(&self) -> Result<Database> {
        match &self.place {
            Place::Connected(connection) => connection.database(self.app).await,
            Place::Embedded(embedded) => {
                Ok(Database::Postgres(embedded.postgres_url(self.project).await?.into()))
            }
            Place::Nowhere => Err(not_connected()),
        }
    }

    pub(crate) async fn api(&self) -> Result<Api> {
        match &self.place {
            Place::Connected(connection) => Ok(connection.api()),
            Place::Embedded(embedded) => {
                let api = embedded.api(self.project).await?;
                Ok(Api {
                    url: api.url(),
                    publishable_key: api.publishable_key,
                    secret_key: api.secret_key.into(),
                })
            }
            Place::Nowhere => Err(not_connected()),
        }
    }
}

fn not_connected() -> Error {
    Error::conflict("database_disconnected", "The project has no database.")
        .hint("Its owner connects one with `shopwright connect supabase`.")
}
