use std::{env, fs, os::unix::fs::PermissionsExt};

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use shopwright_protocol::Tree;
use tempfile::TempDir;

use super::{Api, Embedded, Throwaway, postgres};
use crate::{Sandbox, Toolchain};

fn toolchain() -> Toolchain {
    Toolchain::new(
        env::var_os("SHOPWRIGHT_CACHE").map_or_else(|| env::temp_dir().join("shopwright-cache"), Into::into),
    )
}

async fn throwaway(tree: &Tree) -> shopwright_protocol::Result<Throwaway> {
    let toolchain = toolchain();
    Throwaway::start(&toolchain, &Sandbox::detect(&toolchain).await?, tree).await
}

async fn call(api: &Api, key: &str, method: Method, path: &str, body: &'static str) -> (StatusCode, String) {
    let request = reqwest::Client::new().request(method, format!("{}{path}", api.url()));
    let reply = request.header("apikey", key).body(body).send().await.unwrap();
    (reply.status(), reply.text().await.unwrap())
}

async fn as_visitor(api: &Api, path: &str) -> (StatusCode, Value) {
    let (status, body) = call(api, &api.publishable_key, Method::GET, path, "").await;
    (status, serde_json::from_str(&body).unwrap_or_default())
}

#[tokio::test]
async fn a_throwaway_serves_the_scaffold_as_strictly_as_supabase() {
    let backend = throwaway(&shopwright_storefront::scaffold()).await.unwrap();
    let api = backend.api();
    let (_, products) = as_visitor(api, "/rest/v1/products?select=slug,variants(price_minor)").await;
    assert!(products[0]["variants"][0]["price_minor"].is_u64(), "{products}");
    assert_eq!(
        as_visitor(api, "/rest/v1/settings?select=tax_percent").await.1,
        json!([{ "tax_percent": 0 }])
    );
    assert!(backend.admin_cookie().await.unwrap().unwrap().starts_with("shop-admin=base64-"));
    assert_eq!(backend.query_errors().await, [""; 0]);

    assert_eq!(as_visitor(api, "/rest/v1/orders").await.1["code"], "42501");
    assert_eq!(backend.query_errors().await, ["permission denied for table orders"]);

    let upload = async |key| call(api, key, Method::POST, "/storage/v1/object/images/a.png", "picture").await;
    assert!(upload(&api.publishable_key).await.1.contains("row-level security"));
    assert_eq!(upload(&api.secret_key).await.0, StatusCode::OK);
    assert_eq!(call(api, "", Method::GET, "/storage/v1/object/public/images/a.png", "").await.1, "picture");
}

#[tokio::test]
async fn a_wrong_migration_is_named() {
    let tree = Tree::from([("supabase/migrations/1_first.sql", "select * from missing")]);
    let error = throwaway(&tree).await.err().unwrap();
    assert_eq!(error.code, "migration_failed");
    assert_eq!(error.message, "supabase/migrations/1_first.sql: relation \"missing\" does not exist");
}

#[tokio::test]
async fn an_embedded_database_is_private_and_outlives_its_processes() {
    let home = TempDir::new().unwrap();
    let open = || Embedded::new(home.path().join("databases"), toolchain());
    let embedded = open();
    assert!(!embedded.exists("shop"));
    let api = embedded.api("shop").await.unwrap();
    let url = embedded.postgres_url("shop").await.unwrap();
    assert_eq!(as_visitor(&api, "/rest/v1/notes").await.0, StatusCode::NOT_FOUND);
    let client = postgres::connect(&url).await.unwrap();
    client
        .batch_execute("create table notes as select 'kept' as note; grant select on notes to anon")
        .await
        .unwrap();
    let kept = (StatusCode::OK, json!([{ "note": "kept" }]));
    while as_visitor(&api, "/rest/v1/notes").await.0 == StatusCode::NOT_FOUND {
        tokio::task::yield_now().await;
    }

    let (credentials, address) = url.split_once('@').unwrap();
    let superuser = credentials.replace("//postgres", "//supabase_admin");
    for stranger in ["postgres://postgres:guess", &superuser] {
        assert!(postgres::connect(&format!("{stranger}@{address}")).await.is_err());
    }
    assert!(client.batch_execute("copy notes to '/dev/null'").await.is_err());
    assert_eq!(
        call(&api, "sb_secret_guess", Method::GET, "/rest/v1/notes", "").await.0,
        StatusCode::UNAUTHORIZED
    );
    assert_eq!(fs::metadata(home.path().join("databases/shop")).unwrap().permissions().mode() & 0o077, 0);

    // Dropping it kills both servers outright.
    drop(embedded);
    while tokio::net::TcpStream::connect(api.address).await.is_ok() {
        tokio::task::yield_now().await;
    }
    let embedded = open();
    assert!(embedded.api("shop").await.unwrap() == api);
    assert_eq!(as_visitor(&api, "/rest/v1/notes").await, kept);

    embedded.remove("shop").await.unwrap();
    assert!(!embedded.exists("shop"));
}
