//! The owner's database, reached through Supabase's Management API or a Postgres connection.
//!
//! Both can do one thing: run a script, and give back the one value that its last statement selects. Everything
//! else is written once on top of that, and does its work in a single request, since the Management API keeps
//! no transaction open between two.

mod fault;
mod history;
mod images;
mod management;
mod postgres;
mod release;
mod rows;
mod schema;
mod typescript;

use base64::{Engine, prelude::BASE64_STANDARD};
use secrecy::SecretString;
use serde::{Serialize, de::DeserializeOwned};
use shopwright_protocol::{Context, Result};

pub use self::{
    history::{History, next_version},
    images::Api,
    management::Management,
    release::{Approval, Release, Report},
    rows::{Backup, Scope, StoredImage},
    schema::Schema,
    typescript::TYPES_PATH,
};

#[derive(Clone, Debug)]
pub enum Database {
    Supabase(Management),
    /// By its connection string.
    Postgres(SecretString),
}

impl Database {
    /// The host and port in a connection string, as a URL.
    pub fn address_in(connection_string: &str) -> Result<String> {
        postgres::address(connection_string)
    }

    /// The rows of one `select`, in a transaction that cannot write.
    pub async fn query<T: DeserializeOwned>(&self, select: &str) -> Result<Vec<T>> {
        let select = select.trim().trim_end_matches(';');
        let setup = "set transaction read only; set local statement_timeout = '30s';";
        self.value(setup, &format!("(select coalesce(json_agg(selected), '[]') from ({select}\n) selected)"))
            .await
    }

    /// Fails, with the cause and the mend, if the database is paused, gone, or no longer lets us in.
    pub async fn check(&self) -> Result<()> {
        match self {
            Self::Supabase(project) => project.check().await,
            Self::Postgres(_) => self.value::<u8>("", "1").await.map(drop),
        }
    }

    /// A path into the back office of a shop on our scaffold, which makes one admin or resets a password.
    pub async fn admin_link(&self) -> Result<String> {
        self.value("", "to_json(public.create_admin_link())").await
    }

    pub async fn schema(&self) -> Result<Schema> {
        self.value("", &format!("({})", schema::QUERY)).await
    }

    /// Runs `setup`, then reads an SQL expression as JSON.
    async fn value<T: DeserializeOwned>(&self, setup: &str, expression: &str) -> Result<T> {
        let script = format!("{setup}\nselect ({expression})::text as value");
        let value = match self {
            Self::Supabase(project) => project.run(&script).await?,
            Self::Postgres(url) => postgres::run(url, &script).await?,
        };
        serde_json::from_str(&value.context("the database gave no answer")?)
            .context("reading the database's answer")
    }
}

/// Any text as an SQL expression. Nothing in it can end the quotes, whatever the server's settings.
fn text(value: &str) -> String {
    format!("convert_from(decode('{}', 'base64'), 'utf8')", BASE64_STANDARD.encode(value))
}

fn json(value: &impl Serialize) -> Result<String> {
    Ok(format!("{}::jsonb", text(&serde_json::to_string(value).context("writing JSON for the database")?)))
}
