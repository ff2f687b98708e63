//! Generated from `/openapi.json`, so a new route is covered without anyone having to remember it.

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_tests::{Api, Rig, SMALL_PROJECT, Turn};

use super::{invited, stored};

/// The routes that take no key. Each has other protection, or nothing to protect.
const PUBLIC: [&str; 6] =
    ["/healthz", "/v1/server", "/v1/signup", "/v1/oidc/authorize", "/v1/oidc/token", "/v1/uploads/{token}"];

#[tokio::test]
async fn a_stranger_and_a_user_of_another_project_get_nothing() {
    let rig = Rig::start().await;
    let (ada, other) = (invited(&rig, "ada").await, invited(&rig, "other").await);
    other.post("/v1/projects", json!({"name": "own"})).await;
    let project = ada.post("/v1/projects", json!({"name": "private-name"})).await;
    shopwright_standins::Owner::clone_of(project["repo"].as_str().unwrap().as_ref()).push(&SMALL_PROJECT);
    rig.model.on("private-message", [Turn::write("a.md", "private-file"), Turn::say("private-answer")]);
    let receipt = ada.chat("private-name", "private-message").await.receipt;
    rig.process.app.idle().await;
    let (id, key) = (project["id"].as_str().unwrap(), ada.get("/v1/keys").await[0]["id"].take());
    let hers = || {
        Vec::from_iter(stored(&rig).into_iter().filter(|item| item.contains(id) || item.contains("\"ada\"")))
    };
    let before = hers();

    let value_of = |parameter: &str| match parameter {
        "{project}" => id.to_owned(),
        "{run}" => receipt.run.clone(),
        "{key}" => key.as_str().unwrap().to_owned(),
        "{user}" => "ada".to_owned(),
        "{thread}" => "main".to_owned(),
        "{tool}" => "list_files".to_owned(),
        other if other.starts_with('{') => "1".to_owned(),
        literal => literal.to_owned(),
    };
    let description = rig.get("/openapi.json").await;
    let mut tried = 0;
    for (route, methods) in description["paths"].as_object().unwrap() {
        let path = route.split('/').map(value_of).collect::<Vec<_>>().join("/");
        for method in methods.as_object().unwrap().keys().filter(|_| !PUBLIC.contains(&route.as_str())) {
            let method = Method::from_bytes(method.to_uppercase().as_bytes()).unwrap();
            for key in ["", "wrong", &format!("swk_{}", "0".repeat(64))] {
                assert_eq!(call(&Api::new(&rig.url, key), &method, &path).await.0, 401, "{method} {route}");
            }
            let (status, body) = call(&other, &method, &path).await;
            if route.contains('{') || route.starts_with("/v1/admin") {
                assert!(matches!(status, 403 | 404), "{method} {route}: {status} {body}");
                assert!(!body.contains("no_such_route"), "{method} {route} was not reached");
            } else {
                assert!(!body.contains(id), "{method} {route}: {body}");
            }
            assert!(!body.contains("private-"), "{method} {route}: {body}");
            tried += 1;
        }
    }
    assert!(tried >= 20, "only {tried} routes are described");
    assert_eq!(hers(), before);
}

async fn call(api: &Api, method: &Method, path: &str) -> (u16, String) {
    let response =
        api.request(method.clone(), path).json(&Value::Object(Default::default())).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}
