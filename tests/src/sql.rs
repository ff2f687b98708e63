//! A way into a database, as its owner has.

use tokio_postgres::{Error, NoTls, SimpleQueryMessage, SimpleQueryRow};

#[derive(Clone)]
pub struct Sql {
    pub url: String,
}

impl Sql {
    /// Runs a script, and gives the rows of its last statement, each with its columns joined by `|`.
    pub async fn rows(&self, script: &str) -> Vec<String> {
        let line = |row: &SimpleQueryRow| {
            (0..row.len()).map(|index| row.get(index).unwrap_or_default()).collect::<Vec<_>>().join("|")
        };
        self.last_result(script).await.unwrap().iter().map(line).collect()
    }

    /// The first of those rows, or nothing.
    pub async fn value(&self, script: &str) -> String {
        self.rows(script).await.into_iter().next().unwrap_or_default()
    }

    pub async fn last_result(&self, script: &str) -> Result<Vec<SimpleQueryRow>, Error> {
        let (client, connection) = tokio_postgres::connect(&self.url, NoTls).await?;
        tokio::spawn(connection);
        let (mut last, mut rows) = (Vec::new(), Vec::new());
        for message in client.simple_query(script).await? {
            match message {
                SimpleQueryMessage::Row(row) => rows.push(row),
                SimpleQueryMessage::CommandComplete(_) => last = std::mem::take(&mut rows),
                _ => {}
            }
        }
        Ok(last)
    }
}
