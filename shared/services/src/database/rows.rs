//! Copies of the shop's rows: for a backup, and for moving to another database.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use shopwright_protocol::{Context, Error, Result, Tree};

use super::{
    Api, Database, history, json,
    schema::{Relation, Schema},
    text,
};

const RESTORE: &str = include_str!("sql/restore.sql");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backup {
    /// What the addresses of its images start with.
    pub images_url: String,
    pub images: Vec<StoredImage>,
    tables: Vec<TableRows>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredImage {
    pub name: String,
    pub media_type: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TableRows {
    schema: String,
    name: String,
    count: u64,
    /// Kept as PostgreSQL wrote it, so that no number loses a digit.
    rows: Box<RawValue>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Tables of customers' data, and those that depend on them or on accounts, come out empty.
    WithoutCustomers,
}

impl Backup {
    pub fn row_count(&self) -> u64 {
        self.tables.iter().map(|table| table.count).sum()
    }

    fn table_names(&self) -> HashSet<(&str, &str)> {
        self.tables.iter().map(|table| (&*table.schema, &*table.name)).collect()
    }

    /// The call that loads these rows, with their images' addresses changed to those of `api`.
    fn restoring(&self, api: &Api) -> Result<String> {
        let (from, to) = (text(&self.images_url), text(&api.image_url("")));
        Ok(format!("pg_temp.shopwright_restore(replace({}::text, {from}, {to})::jsonb)", json(&self.tables)?))
    }
}

impl Database {
    /// The rows of every table of the shop's own, as of one moment.
    pub async fn back_up(&self, api: &Api, scope: Scope) -> Result<Backup> {
        let schema = self.schema().await?;
        let guard = schema.guard();
        let mut left_out = HashSet::new();
        if scope == Scope::WithoutCustomers {
            left_out.extend(guard.personal_relations().into_iter().chain([("auth", "users")]));
            let catalog = catalog_of(&schema);
            left_out.retain(|table| !catalog.contains(table));
            let is_customers = |table: &Relation, left_out: &HashSet<_>| {
                joins(table, left_out) && !catalog.contains(&(&table.schema, &table.name))
            };
            while let Some(table) = schema.tables().find(|table| is_customers(table, &left_out)) {
                left_out.insert((&table.schema, &table.name));
            }
        }
        let select = |Relation { schema, name, references, .. }: &Relation| {
            // A post moves without its author, if that is an account that stays behind.
            let dangling =
                references.iter().filter(|target| left_out.contains(&(&*target.schema, &*target.table)));
            let dropped: String =
                dangling.flat_map(|it| &it.columns).map(|column| format!(" - {}", text(column))).collect();
            let row = if dropped.is_empty() { "t.*".into() } else { format!("to_jsonb(t.*){dropped}") };
            let wanted = !left_out.contains(&(schema.as_str(), name.as_str()));
            format!(
                "select {} as schema, {} as name, count(*), coalesce(json_agg({row}), '[]') as rows from {}.{} t where {wanted}",
                text(schema),
                text(name),
                identifier(schema),
                identifier(name)
            )
        };
        let selects: Vec<_> = schema.tables().map(select).collect();
        let tables =
            if selects.is_empty() { Vec::new() } else { self.query(&selects.join(" union all ")).await? };
        let images = "select name, coalesce(metadata ->> 'mimetype', 'application/octet-stream') as media_type \
                      from storage.objects where bucket_id = 'images' order by name";
        Ok(Backup { images_url: api.image_url(""), images: self.query(images).await?, tables })
    }

    /// All or nothing. Gives the number of rows left out, because they belong to accounts that are not here.
    pub async fn restore(&self, api: &Api, backup: &Backup) -> Result<u64> {
        let schema = self.schema().await?;
        let is_here =
            |saved: &&TableRows| schema.tables().any(|it| it.schema == saved.schema && it.name == saved.name);
        if let Some(gone) = backup.tables.iter().find(|saved| !is_here(saved)) {
            let fault = format!("The backup holds the table {}, which this database lacks.", gone.name);
            return Err(Error::conflict("schema_differs", fault)
                .hint("Nothing was changed. Add that table with a migration first."));
        }
        // A newer table that points at one of these was empty, as of the backup.
        let mut backup = backup.clone();
        while let Some(newer) = schema.tables().find(|table| joins(table, &backup.table_names())) {
            let rows = RawValue::from_string("[]".into()).context("making an empty table")?;
            backup.tables.push(TableRows {
                schema: newer.schema.clone(),
                name: newer.name.clone(),
                count: 0,
                rows,
            });
        }
        self.value(&format!("{}{RESTORE}", history::LEDGER), &backup.restoring(api)?).await
    }

    /// The rows that approved changes and restores have removed or rewritten, as they were before.
    pub async fn saved_rows(&self) -> Result<Box<RawValue>> {
        let saved = "select marker as run, table_name as table, min(saved_at) as at, json_agg(content) as rows \
                     from shopwright.saved_rows group by marker, table_name, saved_at order by saved_at, table_name";
        self.value(history::LEDGER, &format!("select coalesce(json_agg(saved), '[]') from ({saved}) saved"))
            .await
    }

    /// Gives an empty database a repository's migrations and these rows, in one transaction.
    pub async fn move_in(&self, tree: &Tree, api: &Api, backup: &Backup) -> Result<()> {
        let setup = history::first_script(tree).context("the repository has no migrations")?;
        self.value::<u64>(&format!("{setup}{RESTORE}"), &backup.restoring(api)?).await.map(drop)
    }
}

/// What the shop sells, and every table that it points at but those of accounts: makers with an email address are no customers.
fn catalog_of(schema: &Schema) -> HashSet<(&str, &str)> {
    let (mut catalog, accounts) = (HashSet::new(), HashSet::from([("auth", "users")]));
    let sold = ["products", "variants", "services", "posts"].map(|name| ("public", name));
    let mut next = Vec::from(sold);
    while let Some(named) = next.pop() {
        if let Some(table) = schema.tables().find(|table| (&*table.schema, &*table.name) == named)
            && (sold.contains(&named) || !joins(table, &accounts))
            && catalog.insert((&*table.schema, &*table.name))
        {
            next.extend(table.references.iter().map(|target| (&*target.schema, &*target.table)));
        }
    }
    catalog
}

/// Whether a table is not among `tables` yet, but points at one that is.
fn joins(table: &Relation, tables: &HashSet<(&str, &str)>) -> bool {
    !tables.contains(&(table.schema.as_str(), table.name.as_str()))
        && table
            .references
            .iter()
            .any(|target| tables.contains(&(target.schema.as_str(), target.table.as_str())))
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
