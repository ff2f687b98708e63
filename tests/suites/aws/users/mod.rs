//! Many users on one server. The logic is above the ports, so these run on the embedded ones.

mod accounts;
mod oidc;
mod projects;
mod remotes;
mod route_table;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_tests::Api;

async fn invitation(operator: &Api) -> Value {
    operator.post("/v1/admin/invitations", json!({})).await["invitation"].take()
}

/// A new user's client.
pub(crate) async fn invited(operator: &Api, name: &str) -> Api {
    let request = json!({"name": name, "invitation": invitation(operator).await});
    let account = Api::new(&operator.url, "none").post("/v1/signup", request).await;
    Api::new(&operator.url, account["key"].as_str().unwrap())
}

/// The code of the error that a call such as `GET /v1/me` meets, or "ok".
async fn outcome(api: &Api, call: &str, body: Value) -> String {
    let (method, path) = call.split_once(' ').unwrap();
    let (status, answer) = api.send(Method::from_bytes(method.as_bytes()).unwrap(), path, body).await;
    answer["error"]["code"].as_str().filter(|_| status >= 400).unwrap_or("ok").to_owned()
}

/// Every key and value in the rig's store, as text.
fn stored(rig: &shopwright_tests::Rig) -> Vec<String> {
    let database = rusqlite::Connection::open(rig.home().join("store.sqlite")).unwrap();
    let mut rows =
        database.prepare("SELECT part || ' ' || sort || ' ' || CAST(value AS TEXT) FROM items").unwrap();
    rows.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}
