use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use shopwright_protocol::Status;
use shopwright_standins::{GitServer, Owner, Server, git};
use shopwright_tests::{Api, Cli, Rig, SMALL_PROJECT, Turn};
use tempfile::TempDir;

use super::{invited, oidc::private_key, outcome, stored};

/// A git server with one empty repository, and the two REST calls that lead to it.
struct GitHub {
    git: GitServer,
    tokens_minted: Arc<AtomicUsize>,
    folder: TempDir,
    _api: Server,
}

impl GitHub {
    async fn start() -> (Self, Rig) {
        let folder = TempDir::new().unwrap();
        git(folder.path(), &["init", "--bare", "--initial-branch=main", "mugs.git"]);
        let git = GitServer::start(folder.path(), None).await;
        let (clone_url, tokens_minted) = (git.url("mugs.git"), Arc::<AtomicUsize>::default());
        let minted = tokens_minted.clone();
        let create = async move || Json(json!({"full_name": "acme/mugs", "clone_url": clone_url}));
        let mint = async move |Json(scope): Json<Value>| {
            assert_eq!(scope["repositories"], json!(["mugs"]));
            minted.fetch_add(1, Relaxed);
            Json(json!({"token": GitServer::TOKEN, "expires_at": "2100-01-01T00:00:00Z"}))
        };
        let routes = Router::new().route("/orgs/acme/repos", post(create));
        let api = Server::start(routes.route("/app/installations/7/access_tokens", post(mint))).await;
        let rig = Rig::with_settings(&[("SHOPWRIGHT_GITHUB_API", &api.url)]).await;
        rig.model.on("Add a note", [Turn::write("note.md", "Hello\n"), Turn::say("Added.")]);
        (Self { git, tokens_minted, folder, _api: api }, rig)
    }

    fn repository(&self) -> PathBuf {
        self.folder.path().join("mugs.git")
    }
}

fn cli(rig: &Rig) -> Cli {
    let variables = [
        ("SHOPWRIGHT_URL", &*rig.url),
        ("SHOPWRIGHT_API_KEY", &rig.key),
        ("SHOPWRIGHT_GIT_TOKEN", GitServer::TOKEN),
    ];
    Cli::new(variables.map(|(name, value)| (name.into(), value.into())).into())
}

#[tokio::test]
async fn connecting_makes_the_repository_and_brings_the_history() {
    let (github, rig) = GitHub::start().await;
    let local = rig.project("mugs", &SMALL_PROJECT).await;
    let project = cli(&rig).json(0, &["connect", "github", "-p", "mugs", "--create", "acme/mugs"]).await;
    assert_eq!(project["repo"], github.git.url("mugs.git"));
    assert_eq!(Rig::commits(&github.repository()), Rig::commits(&local));
    assert!(!stored(&rig).concat().contains(GitServer::TOKEN));

    assert_eq!(rig.chat("mugs", "Add a note").await.receipt.status, Status::Committed);
    assert_eq!((Rig::commits(&github.repository()).len(), Rig::commits(&local).len()), (2, 1));
}

#[tokio::test]
async fn an_app_installation_mints_one_token_for_many_calls() {
    let (github, rig) = GitHub::start().await;
    rig.project("mugs", &SMALL_PROJECT).await;
    let pem = github.folder.path().join("app.pem");
    std::fs::write(&pem, format!("\u{feff}{}", private_key(&["-algorithm", "RSA"]).replace('\n', "\r\n")))
        .unwrap();
    let (url, pem) = (github.git.url("mugs.git"), pem.to_str().unwrap());
    let arguments = ["--repo", &url, "--app", "1", "--installation", "7", "--private-key", pem];
    cli(&rig).json(0, &[&["connect", "github", "-p", "mugs"], &arguments[..]].concat()).await;

    assert_eq!(rig.chat("mugs", "Add a note").await.receipt.status, Status::Committed);
    assert_eq!(Rig::file(&github.repository(), "note.md"), "Hello");
    assert_eq!(github.tokens_minted.load(Relaxed), 1);
    assert!(!stored(&rig).concat().contains("PRIVATE KEY"));
}

#[tokio::test]
async fn a_connection_that_fails_changes_nothing() {
    let (github, rig) = GitHub::start().await;
    let local = rig.project("mugs", &SMALL_PROJECT).await;
    let connect = async |token: &str| {
        let connection = json!({"repo": github.git.url("mugs.git"), "token": token});
        outcome(&rig, "PUT /v1/projects/mugs/repository", connection).await
    };
    assert_eq!(connect("wrong").await, "repository_denied");
    Owner::clone_of(&github.repository()).push(&[("README.md", "Someone else's.\n")]);
    assert_eq!(connect(GitServer::TOKEN).await, "repository_not_empty");

    let building = rig.builder.hold();
    let _run = rig.start("mugs", &Api::message("Add a note")).await;
    building.reached().await;
    assert_eq!(connect(GitServer::TOKEN).await, "project_busy");
    assert_eq!(rig.get("/v1/projects/mugs").await["repo"], json!(local));
}

#[tokio::test]
async fn only_the_local_owner_may_name_a_path_or_a_private_address() {
    let (github, rig) = GitHub::start().await;
    let ada = invited(&rig, "ada").await;
    ada.post("/v1/projects", json!({"name": "hers"})).await;
    let (path, plain) = (github.repository().display().to_string(), github.git.url("mugs.git"));
    let secure = plain.replace("http:", "https:");
    for (repo, code) in [
        (format!("file://{path}"), "bad_repository"),
        (path, "bad_repository"),
        (plain, "bad_repository"),
        (secure.replace("127.0.0.1", "localhost"), "private_address"),
        (secure, "private_address"),
    ] {
        assert_eq!(
            outcome(&ada, "POST /v1/projects", json!({"name": "new", "repo": repo})).await,
            code,
            "{repo}"
        );
        assert_eq!(
            outcome(&ada, "PUT /v1/projects/hers/repository", json!({"repo": repo})).await,
            code,
            "{repo}"
        );
    }
    assert_eq!(github.git.faults.requests(), 0);
}
