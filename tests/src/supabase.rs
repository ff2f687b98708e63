//! An owner's Supabase: real PostgreSQL and `@supabase/lite`, and a stand-in for the Management API that runs its
//! SQL there and holds its traffic against Supabase's own description of that API.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use shopwright_gate::{Toolchain, backend::{self, Embedded}};
use shopwright_services::database::{Database, Management};
use shopwright_standins::Server;
use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};

use crate::{Latch, cache};

const NAME: &str = "owners";

pub struct Supabase {
    pub postgres_url: String,
    pub behaviour: Arc<Mutex<Behaviour>>,
    management: Server,
    backend: Embedded,
    _folder: TempDir,
}

/// The two forms of the Database port.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Management,
    Postgres,
}

#[derive(Default)]
pub struct Behaviour {
    pub paused: bool,
    pub revoked: bool,
    /// The next query that adds to the migrations' history is run, and then waits here and is answered with a 502.
    pub lose_reply: Option<Latch>,
    api: Option<backend::Api>,
    breaches: Vec<String>,
}

impl Supabase {
    pub const PROJECT: &str = "abcdefghijklmnopqrst";
    pub const TOKEN: &str = "the-owners-access-token";

    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let backend = Embedded::new(folder.path().into(), Toolchain::new(cache()));
        let (postgres_url, behaviour) = (backend.postgres_url(NAME).await.unwrap(), Arc::default());
        let router = Router::new().fallback(answer).with_state((postgres_url.clone(), Arc::clone(&behaviour)));
        Self { postgres_url, behaviour, management: Server::start(router).await, backend, _folder: folder }
    }

    pub fn database(&self, form: Form) -> Database {
        match form {
            Form::Postgres => Database::Postgres(self.postgres_url.as_str().into()),
            Form::Management => {
                Database::Supabase(Management::new(&self.management.url, Self::PROJECT, Self::TOKEN.into()).unwrap())
            }
        }
    }

    /// Starts its REST, Auth and Storage APIs.
    pub async fn api(&self) -> backend::Api {
        let api = self.backend.api(NAME).await.unwrap();
        self.behaviour.lock().api.insert(api).clone()
    }

    /// The body of a request that connects a project to it.
    pub async fn connection(&self, form: Form) -> Value {
        let api = self.api().await;
        match form {
            Form::Management => json!({
                "project": Self::PROJECT, "token": Self::TOKEN, "management_url": self.management.url, "api_url": api.url(),
            }),
            Form::Postgres => json!({
                "database_url": self.postgres_url, "api_url": api.url(),
                "publishable_key": api.publishable_key, "secret_key": api.secret_key,
            }),
        }
    }

    /// Runs SQL as its owner would, and gives the first value of the result.
    pub async fn sql(&self, sql: &str) -> String {
        sql_on(&self.postgres_url, sql).await
    }
}

impl Drop for Supabase {
    fn drop(&mut self) {
        let breaches = &self.behaviour.lock().breaches;
        assert!(std::thread::panicking() || breaches.is_empty(), "not as Supabase describes its API: {breaches:#?}");
    }
}

/// The first value of the last statement's result, or nothing.
pub async fn sql_on(url: &str, sql: &str) -> String {
    let rows = last_result(url, sql).await.unwrap();
    rows.first().and_then(|row| row.values().next()?.as_str()).unwrap_or_default().into()
}

async fn last_result(url: &str, sql: &str) -> Result<Vec<Map<String, Value>>, tokio_postgres::Error> {
    let (client, connection) = tokio_postgres::connect(url, NoTls).await?;
    tokio::spawn(connection);
    let (mut last, mut rows) = (Vec::new(), Vec::new());
    for message in client.simple_query(sql).await? {
        match message {
            SimpleQueryMessage::Row(row) => {
                let columns = row.columns().iter().enumerate();
                rows.push(columns.map(|(index, column)| (column.name().into(), json!(row.get(index)))).collect());
            }
            SimpleQueryMessage::CommandComplete(_) => last = std::mem::take(&mut rows),
            _ => {}
        }
    }
    Ok(last)
}

async fn answer(
    State((url, behaviour)): State<(String, Arc<Mutex<Behaviour>>)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, Json<Value>) {
    let request: Value = serde_json::from_slice(&body).unwrap_or_default();
    let path = uri.path().replace(Supabase::PROJECT, "{ref}");
    let is_known = headers.get("authorization").is_some_and(|value| *value == format!("Bearer {}", Supabase::TOKEN));
    let (status, reply) = match path.as_str() {
        _ if !is_known || behaviour.lock().revoked => (401, json!({ "message": "Unauthorized" })),
        "/v1/projects/{ref}" => (200, project(behaviour.lock().paused)),
        "/v1/projects/{ref}/api-keys" => (200, keys(&behaviour.lock(), uri.query() == Some("reveal=true"))),
        "/v1/projects/{ref}/database/query" => query(&url, &behaviour, request["query"].as_str().unwrap_or_default()).await,
        _ => (404, json!({ "message": "Not found" })),
    };
    behaviour.lock().breaches.extend(breaches(&method, &path, &uri, &request, status, &reply));
    (StatusCode::from_u16(status).unwrap(), Json(reply))
}

async fn query(url: &str, behaviour: &Mutex<Behaviour>, sql: &str) -> (u16, Value) {
    let writes_so_far = async || {
        let exists = sql_on(url, "select to_regclass('supabase_migrations.schema_migrations')").await;
        if exists.is_empty() { exists } else { sql_on(url, "select count(*) from supabase_migrations.schema_migrations").await }
    };
    let latch = behaviour.lock().lose_reply.clone();
    let before = if latch.is_some() { writes_so_far().await } else { String::new() };
    let result = last_result(url, sql).await;
    if let Some(latch) = latch
        && writes_so_far().await != before
    {
        behaviour.lock().lose_reply = None;
        latch.pass().await;
        return (502, Value::Null);
    }
    match result {
        Ok(rows) => (201, json!(rows)),
        Err(error) => {
            let error = error.as_db_error().expect("PostgreSQL is running");
            let message = format!("Failed to run sql query: ERROR:  {}: {}\n", error.code().code(), error.message());
            (400, json!({ "message": message }))
        }
    }
}

fn project(paused: bool) -> Value {
    json!({
        "id": Supabase::PROJECT, "ref": Supabase::PROJECT, "organization_id": "shop", "organization_slug": "shop",
        "name": "Shop", "region": "eu-west-1", "created_at": "2026-01-01T00:00:00Z",
        "status": if paused { "INACTIVE" } else { "ACTIVE_HEALTHY" },
        "database": { "host": "127.0.0.1", "version": "17", "postgres_engine": "17", "release_channel": "ga" },
    })
}

fn keys(behaviour: &Behaviour, reveal: bool) -> Value {
    let api = behaviour.api.as_ref().expect("the project's API was started");
    json!([
        { "name": "service_role", "type": "legacy", "api_key": "switched-off" },
        { "name": "default", "type": "publishable", "api_key": api.publishable_key },
        { "name": "default", "type": "secret", "api_key": if reveal { &api.secret_key } else { "sb_secret_···" } },
    ])
}

static SPEC: LazyLock<Option<Value>> = LazyLock::new(|| {
    let Some(corpus) = std::env::var_os("SHOPWRIGHT_CORPUS").map(PathBuf::from) else {
        eprintln!("skipped: SHOPWRIGHT_CORPUS is not set, so traffic is not held against Supabase's specification");
        return None;
    };
    let spec = std::fs::read(corpus.join("specs/supabase-management-v1.openapi.json")).unwrap();
    Some(serde_json::from_slice(&spec).unwrap())
});

fn breaches(method: &Method, path: &str, uri: &Uri, request: &Value, status: u16, reply: &Value) -> Vec<String> {
    let Some(spec) = &*SPEC else { return Vec::new() };
    let operation = &spec["paths"][path][method.as_str().to_lowercase()];
    let Some(parameters) = operation["parameters"].as_array() else { return vec![format!("no {method} {path}")] };
    let names = uri.query().into_iter().flat_map(|query| query.split('&')).filter_map(|pair| pair.split('=').next());
    let unknown = names.filter(|name| !parameters.iter().any(|known| known["name"] == *name));
    let mut found: Vec<_> = unknown.map(|name| format!("no parameter {name} of {path}")).collect();
    let response = &operation["responses"][status.to_string()];
    // The specification leaves out the 400 of a failed query, and a gateway's errors.
    if response.is_null() && status != 400 && status != 502 {
        found.push(format!("no status {status} from {path}"));
    }
    for (message, value) in [(&operation["requestBody"], request), (response, reply)] {
        if let Value::Object(schema) = &message["content"]["application/json"]["schema"] {
            let whole = json!({ "allOf": [schema], "components": { "schemas": referenced(spec, schema) } });
            found.extend(jsonschema::draft7::new(&whole).unwrap().iter_errors(value).map(|error| error.to_string()));
        }
    }
    found
}

/// The named schemas that one refers to. Those of these three routes refer to no others.
fn referenced(spec: &Value, schema: &Map<String, Value>) -> Map<String, Value> {
    let text = json!(schema).to_string();
    let all = spec["components"]["schemas"].as_object().into_iter().flatten();
    all.filter(|(name, _)| text.contains(&format!("/{name}\""))).map(|(name, it)| (name.clone(), it.clone())).collect()
}
