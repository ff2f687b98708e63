use std::{process::Command, sync::Arc};

use axum::{Json, Router, routing::get};
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp, jwk::Jwk};
use parking_lot::Mutex;
use serde_json::{Value, json};
use shopwright_standins::Server;
use shopwright_tests::{Api, Rig, eventually};

use super::{invitation, outcome};

struct Provider {
    server: Server,
    published: Arc<Mutex<Vec<Value>>>,
}

struct Signer {
    header: Header,
    key: EncodingKey,
}

pub(super) fn private_key(options: &[&str]) -> String {
    String::from_utf8(Command::new("openssl").arg("genpkey").args(options).output().unwrap().stdout).unwrap()
}

impl Signer {
    fn new(id: &str, algorithm: Algorithm) -> Self {
        let key = match algorithm {
            Algorithm::RS256 => EncodingKey::from_rsa_pem(private_key(&["-algorithm", "RSA"]).as_bytes()),
            Algorithm::ES256 => {
                let pem = private_key(&["-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"]);
                EncodingKey::from_ec_pem(pem.as_bytes())
            }
            _ => EncodingKey::from_secret(b"a secret that the provider publishes"),
        };
        let mut header = Header::new(algorithm);
        header.kid = Some(id.into());
        Self { header, key: key.unwrap() }
    }
}

impl Provider {
    async fn start(signup: &str) -> (Self, Rig) {
        let published = Arc::<Mutex<Vec<Value>>>::default();
        let keys = published.clone();
        let list = async move || Json(json!({"keys": *keys.lock()}));
        let server = Server::start(Router::new().route("/.well-known/jwks.json", get(list))).await;
        let settings = [
            ("SHOPWRIGHT_OIDC_ISSUER", &*server.url),
            ("SHOPWRIGHT_OIDC_AUDIENCE", "shops"),
            ("SHOPWRIGHT_SIGNUP", signup),
        ];
        let rig = Rig::with_settings(&settings).await;
        (Self { server, published }, rig)
    }

    fn publish(&self, id: &str, algorithm: Algorithm) -> Signer {
        let signer = Signer::new(id, algorithm);
        let mut key = json!(Jwk::from_encoding_key(&signer.key, algorithm).unwrap());
        key["kid"] = id.into();
        self.published.lock().push(key);
        signer
    }

    /// A client with a good token, but for `changes`. A null removes a claim.
    fn client(&self, rig: &Rig, signer: &Signer, changes: Value) -> Api {
        let mut claims = json!({"iss": self.server.url, "aud": "shops", "sub": "1", "exp": get_current_timestamp() + 3600});
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        Api::new(&rig.url, &jsonwebtoken::encode(&signer.header, &claims, &signer.key).unwrap())
    }
}

async fn sign_in(client: Api) -> String {
    outcome(&client, "GET /v1/me", Value::Null).await
}

#[tokio::test]
async fn a_token_opens_the_account_that_it_signed_up() {
    let (provider, rig) = Provider::start("closed").await;
    let (rsa, shared) =
        (provider.publish("rsa", Algorithm::RS256), provider.publish("shared", Algorithm::HS256));
    let ada = provider.client(&rig, &rsa, json!({}));
    assert_eq!(sign_in(ada.clone()).await, "not_signed_up");
    assert_eq!(outcome(&ada, "POST /v1/signup", json!({"name": "ada"})).await, "not_invited");
    let account = ada.post("/v1/signup", json!({"name": "ada", "invitation": invitation(&rig).await})).await;
    assert_eq!((&account["key"], &ada.get("/v1/me").await["name"]), (&Value::Null, &json!("ada")));

    let now = get_current_timestamp();
    for (changes, expected) in [
        (json!({"aud": ["other", "shops"]}), "ok"),
        (json!({"aud": null, "client_id": "shops"}), "ok"),
        (json!({"sub": "2"}), "not_signed_up"),
        (json!({"aud": null}), "bad_token"),
        (json!({"aud": "other", "client_id": "shops"}), "bad_token"),
        (json!({"iss": "other"}), "bad_token"),
        (json!({"iss": null}), "bad_token"),
        (json!({"exp": now - 3600}), "bad_token"),
        (json!({"exp": null}), "bad_token"),
        (json!({"nbf": now + 3600}), "bad_token"),
        (json!({"is_anonymous": true}), "bad_token"),
    ] {
        assert_eq!(sign_in(provider.client(&rig, &rsa, changes.clone())).await, expected, "{changes}");
    }
    for wrong in [shared, Signer::new("rsa", Algorithm::RS256), Signer::new("rsa", Algorithm::HS256)] {
        assert_eq!(sign_in(provider.client(&rig, &wrong, json!({}))).await, "bad_token");
    }

    let rotated = provider.publish("next", Algorithm::ES256);
    eventually(async || (sign_in(provider.client(&rig, &rotated, json!({}))).await == "ok").then_some(()))
        .await;
}

#[tokio::test]
async fn open_sign_up_is_only_for_those_with_a_token() {
    let (provider, rig) = Provider::start("open").await;
    let ada = provider.client(&rig, &provider.publish("key", Algorithm::ES256), json!({}));
    assert_eq!(
        outcome(&Api::new(&rig.url, "none"), "POST /v1/signup", json!({"name": "bo"})).await,
        "not_invited"
    );
    assert_eq!(ada.post("/v1/signup", json!({"name": "ada"})).await["user"]["operator"], false);
    assert_eq!(outcome(&ada, "POST /v1/signup", json!({"name": "again"})).await, "signed_up");
}
