use std::process::Command;

use axum::{
    Json, Router,
    extract::Path,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use shopwright_services::github::{GitHub, GitHubApp};
use shopwright_standins::Server;

fn bearer(headers: &HeaderMap) -> &str {
    headers["authorization"].to_str().unwrap().strip_prefix("Bearer ").unwrap()
}

async fn create(headers: HeaderMap, Json(body): Json<Value>) -> Response {
    assert_eq!((&body["private"], &body["auto_init"]), (&json!(true), &json!(false)));
    let refuse = |status, body: Value| (StatusCode::from_u16(status).unwrap(), Json(body)).into_response();
    match (bearer(&headers), body["name"].as_str().unwrap()) {
        ("revoked", _) => refuse(401, json!({ "message": "Bad credentials" })),
        ("busy", _) => ([("retry-after", "17")], refuse(403, json!({ "message": "Slow down" }))).into_response(),
        (_, "taken") => refuse(422, json!({ "message": "Failed.", "errors": [{ "message": "name already exists" }] })),
        (_, name) => Json(json!({ "full_name": format!("o/{name}"), "clone_url": format!("https://git.example/o/{name}.git") })).into_response(),
    }
}

#[tokio::test]
async fn a_repository_is_made_private_and_empty_or_the_reason_is_given() {
    let server = Server::start(
        Router::new().route("/user/repos", post(create)).route("/orgs/acme/repos", post(create)),
    )
    .await;
    let github = GitHub::new(&server.url).unwrap();
    let create = async |token: &str, organization, name| {
        github.create_repository(&token.into(), organization, name).await
    };
    assert_eq!(create("good", None, "shop").await.unwrap().clone_url, "https://git.example/o/shop.git");
    assert_eq!(create("good", Some("acme"), "shop").await.unwrap().full_name, "o/shop");
    assert_eq!(create("good", None, "taken").await.unwrap_err().code, "repository_exists");
    assert_eq!(create("revoked", None, "shop").await.unwrap_err().code, "github_denied");
    assert_eq!(create("busy", None, "shop").await.unwrap_err().retry_after, Some(17));
}

#[tokio::test]
async fn an_installation_token_is_asked_for_with_a_valid_signature_and_for_one_repository() {
    let folder = tempfile::tempdir().unwrap();
    let openssl = |arguments: &[&str]| {
        Command::new("openssl").args(arguments).current_dir(&folder).output().unwrap().stdout
    };
    openssl(&["genrsa", "-traditional", "-out", "app.pem", "2048"]);
    let public = DecodingKey::from_rsa_pem(&openssl(&["rsa", "-in", "app.pem", "-pubout"])).unwrap();
    let mint = async move |Path(installation): Path<u64>, headers: HeaderMap, Json(scope): Json<Value>| {
        let claims: Value =
            jsonwebtoken::decode(bearer(&headers), &public, &Validation::new(Algorithm::RS256))
                .unwrap()
                .claims;
        assert!(
            claims["iss"] == "42" && claims["exp"].as_i64().unwrap() - claims["iat"].as_i64().unwrap() <= 600
        );
        assert_eq!(scope, json!({ "repositories": ["shop"], "permissions": { "contents": "write" } }));
        Json(json!({ "token": format!("minted-{installation}"), "expires_at": "2030-01-01T00:00:00Z" }))
    };
    let server =
        Server::start(Router::new().route("/app/installations/{id}/access_tokens", post(mint))).await;

    let key = std::fs::read_to_string(folder.path().join("app.pem")).unwrap();
    let app = GitHubApp::new("42", &key.into()).unwrap();
    let minted = GitHub::new(&server.url).unwrap().installation_token(&app, 7, "shop").await.unwrap();
    assert_eq!(minted.token.expose_secret(), "minted-7");
    assert!(GitHubApp::new("42", &"not a key".into()).is_err());
}
