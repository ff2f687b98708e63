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
use shopwright_gate::{
    Toolchain,
    backend::{self, Embedded},
};
use shopwright_services::database::{Database, Management};
use shopwright_standins::{Faults, Server};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use tokio_postgres::SimpleQueryRow;

use crate::{Cli, Latch, Sql, cache};

const NAME: &str = "owners";

pub struct Supabase {
    pub sql: Sql,
    pub behaviour: Arc<Mutex<Behaviour>>,
    /// Those of the Management API.
    pub faults: Faults,
    management: Server,
    /// Leads to PostgreSQL through a relay that can lose a reply.
    relay_url: String,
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
    /// The settings of Auth, once they have been changed.
    pub auth: Value,
    /// The length of the migrations' history past which a reply is lost, and where it waits until then.
    loss: Option<(usize, Latch)>,
    api: Option<backend::Api>,
    breaches: Vec<String>,
}

impl Supabase {
    pub const PROJECT: &str = "abcdefghijklmnopqrst";
    pub const TOKEN: &str = "the-owners-access-token";

    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let backend = Embedded::new(folder.path().into(), Toolchain::new(cache()));
        let (sql, behaviour) = (Sql { url: backend.postgres_url(NAME).await.unwrap() }, Arc::default());
        let router = Router::new().fallback(answer).with_state((sql.clone(), Arc::clone(&behaviour)));
        let relay_url = relay(&sql, &behaviour).await;
        let faults = Faults::default();
        Self {
            sql,
            relay_url,
            behaviour,
            management: Server::start(faults.around(router)).await,
            faults,
            backend,
            _folder: folder,
        }
    }

    pub fn database(&self, form: Form) -> Database {
        match form {
            Form::Postgres => Database::Postgres(self.relay_url.as_str().into()),
            Form::Management => Database::Supabase(
                Management::new(&self.management.url, Self::PROJECT, Self::TOKEN.into()).unwrap(),
            ),
        }
    }

    /// Starts its REST, Auth and Storage APIs.
    pub async fn api(&self) -> backend::Api {
        let api = self.backend.api(NAME).await.unwrap();
        self.behaviour.lock().api.insert(api).clone()
    }

    /// The next migration commits, but its reply waits at the latch and then never arrives.
    pub async fn lose_next_reply(&self) -> Latch {
        let loss = (history_length(&self.sql).await, Latch::default());
        self.behaviour.lock().loss.insert(loss).1.clone()
    }

    /// Runs `shopwright connect supabase`, and gives what it prints.
    pub async fn connect(&self, cli: &mut Cli, project: &str, form: Form) -> Value {
        let api = self.api().await;
        let variables = [
            ("SUPABASE_ACCESS_TOKEN", Self::TOKEN),
            ("SUPABASE_DB_URL", &self.relay_url),
            ("SUPABASE_PUBLISHABLE_KEY", &api.publishable_key),
            ("SUPABASE_SECRET_KEY", &api.secret_key),
        ];
        cli.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        let route: &[&str] = match form {
            Form::Management => &["--ref", Self::PROJECT, "--management-url", &self.management.url],
            Form::Postgres => &[],
        };
        cli.json(0, &[&["connect", "supabase", "-p", project, "--api-url", &api.url()], route].concat()).await
    }

    /// The body of a request that connects a project to it.
    pub async fn connection(&self, form: Form) -> Value {
        let api = self.api().await;
        match form {
            Form::Management => json!({
                "project": Self::PROJECT, "token": Self::TOKEN, "management_url": self.management.url, "api_url": api.url(),
            }),
            Form::Postgres => json!({
                "database_url": self.relay_url, "api_url": api.url(),
                "publishable_key": api.publishable_key, "secret_key": api.secret_key,
            }),
        }
    }
}

impl Drop for Supabase {
    fn drop(&mut self) {
        let breaches = &self.behaviour.lock().breaches;
        assert!(
            std::thread::panicking() || breaches.is_empty(),
            "not as Supabase describes its API: {breaches:#?}"
        );
    }
}

async fn history_length(sql: &Sql) -> usize {
    sql.last_result("select 1 from supabase_migrations.schema_migrations").await.map_or(0, |rows| rows.len())
}

async fn loses_reply(sql: &Sql, behaviour: &Mutex<Behaviour>) -> bool {
    let Some((length, latch)) = behaviour.lock().loss.clone() else { return false };
    let is_lost = history_length(sql).await > length && behaviour.lock().loss.take().is_some();
    if is_lost {
        latch.pass().await;
    }
    is_lost
}

async fn relay(sql: &Sql, behaviour: &Arc<Mutex<Behaviour>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let target = Database::address_in(&sql.url).unwrap().replace("postgres://", "");
    let url = sql.url.replace(&target, &listener.local_addr().unwrap().to_string());
    let (sql, behaviour) = (sql.clone(), behaviour.clone());
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let (target, sql, behaviour) = (target.clone(), sql.clone(), behaviour.clone());
            tokio::spawn(async move {
                let mut server = TcpStream::connect(target).await?;
                let ((mut requests, mut to_client), (mut replies, mut to_server)) =
                    (client.split(), server.split());
                let replying = async {
                    let mut reply = Vec::with_capacity(1 << 16);
                    while replies.read_buf(&mut reply).await? > 0 && !loses_reply(&sql, &behaviour).await {
                        to_client.write_all(&reply).await?;
                        reply.clear();
                    }
                    Ok(0)
                };
                tokio::select! {
                    done = tokio::io::copy(&mut requests, &mut to_server) => done,
                    done = replying => done,
                }
            });
        }
    });
    url
}

async fn answer(
    State((sql, behaviour)): State<(Sql, Arc<Mutex<Behaviour>>)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, Json<Value>) {
    let request: Value = serde_json::from_slice(&body).unwrap_or_default();
    let path = uri.path().replace(Supabase::PROJECT, "{ref}");
    let is_known =
        headers.get("authorization").is_some_and(|value| *value == format!("Bearer {}", Supabase::TOKEN));
    let (status, reply) = match path.as_str() {
        _ if !is_known || behaviour.lock().revoked => (401, json!({ "message": "Unauthorized" })),
        "/v1/projects/{ref}" => (200, project(behaviour.lock().paused)),
        "/v1/projects/{ref}/api-keys" => (200, keys(&behaviour.lock(), uri.query() == Some("reveal=true"))),
        "/v1/projects/{ref}/database/query" => {
            query(&sql, &behaviour, request["query"].as_str().unwrap_or_default()).await
        }
        "/v1/projects/{ref}/config/auth" => {
            let auth = &mut behaviour.lock().auth;
            if method == Method::PATCH {
                *auth = request.clone();
            }
            let at_first = json!({"site_url": "http://localhost:3000", "uri_allow_list": "myapp://back"});
            (200, if auth.is_null() { at_first } else { auth.clone() })
        }
        _ => (404, json!({ "message": "Not found" })),
    };
    behaviour.lock().breaches.extend(breaches(&method, &path, &uri, &request, status, &reply));
    (StatusCode::from_u16(status).unwrap(), Json(reply))
}

async fn query(sql: &Sql, behaviour: &Mutex<Behaviour>, script: &str) -> (u16, Value) {
    let result = sql.last_result(script).await;
    if loses_reply(sql, behaviour).await {
        return (502, Value::Null);
    }
    let object = |row: &SimpleQueryRow| -> Value {
        row.columns().iter().enumerate().map(|(index, column)| (column.name(), row.get(index))).collect()
    };
    match result {
        Ok(rows) => (201, rows.iter().map(object).collect()),
        Err(error) => {
            let error = error.as_db_error().expect("PostgreSQL is running");
            let message =
                format!("Failed to run sql query: ERROR:  {}: {}\n", error.code().code(), error.message());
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
        eprintln!(
            "skipped: SHOPWRIGHT_CORPUS is not set, so traffic is not held against Supabase's specification"
        );
        return None;
    };
    let spec = std::fs::read(corpus.join("specs/supabase-management-v1.openapi.json")).unwrap();
    Some(serde_json::from_slice(&spec).unwrap())
});

fn breaches(
    method: &Method,
    path: &str,
    uri: &Uri,
    request: &Value,
    status: u16,
    reply: &Value,
) -> Vec<String> {
    let Some(spec) = &*SPEC else { return Vec::new() };
    let operation = &spec["paths"][path][method.as_str().to_lowercase()];
    let Some(parameters) = operation["parameters"].as_array() else {
        return vec![format!("no {method} {path}")];
    };
    let names =
        uri.query().into_iter().flat_map(|query| query.split('&')).filter_map(|pair| pair.split('=').next());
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
            let validator = jsonschema::draft7::new(&whole).unwrap();
            let errors = validator.iter_errors(value).map(|error| error.to_string());
            // Of the two hundred settings of Auth, the stand-in has only the two that we read.
            found.extend(
                errors
                    .filter(|error| !(path.ends_with("/auth") && error.ends_with("is a required property"))),
            );
        }
    }
    found
}

/// The named schemas that one refers to. Those of these routes refer to no others.
fn referenced(spec: &Value, schema: &Map<String, Value>) -> Map<String, Value> {
    let text = json!(schema).to_string();
    let all = spec["components"]["schemas"].as_object().into_iter().flatten();
    all.filter(|(name, _)| text.contains(&format!("/{name}\"")))
        .map(|(name, it)| (name.clone(), it.clone()))
        .collect()
}
