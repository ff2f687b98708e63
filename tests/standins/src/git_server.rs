//! Git's own `http-backend` behind a token, as a host like GitHub would serve it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use tokio::{io::AsyncWriteExt, process::Command};

use crate::{Authority, Faults, Server, faults::unauthorized};

/// Serves every bare repository in a folder.
pub struct GitServer {
    pub faults: Faults,
    server: Server,
    host: Arc<Host>,
}

struct Host {
    root: PathBuf,
    settings: Mutex<Settings>,
}

#[derive(Default)]
struct Settings {
    revoked: bool,
    moved: HashMap<String, String>,
}

impl GitServer {
    pub const TOKEN: &str = "token-that-may-write";
    pub const READ_ONLY_TOKEN: &str = "token-that-may-read";

    pub async fn start(root: &Path, tls: Option<&Authority>) -> Self {
        let host = Arc::new(Host { root: root.to_owned(), settings: Mutex::default() });
        let router =
            Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(host.clone());
        let faults = Faults::default();
        let router = faults.around(router);
        let server = match tls {
            Some(authority) => Server::start_tls(router, authority).await,
            None => Server::start(router).await,
        };
        Self { faults, server, host }
    }

    /// The URL of the repository in the folder `name`.
    pub fn url(&self, name: &str) -> String {
        format!("{}/{name}", self.server.url)
    }

    /// While set, every token is refused.
    pub fn set_revoked(&self, revoked: bool) {
        self.host.settings.lock().revoked = revoked;
    }

    pub fn redirect(&self, name: &str, to_url: &str) {
        self.host.settings.lock().moved.insert(name.to_owned(), to_url.to_owned());
    }
}

async fn answer(State(host): State<Arc<Host>>, request: Parts, body: Bytes) -> Response {
    let refusal = turn_away(&host.settings.lock(), &request);
    match refusal {
        Some(refusal) => refusal,
        None => backend(&host.root, &request, &body).await,
    }
}

fn turn_away(settings: &Settings, request: &Parts) -> Option<Response> {
    let target = request.uri.to_string();
    let (name, rest) = target.trim_start_matches('/').split_once('/').unwrap_or_default();
    if let Some(to_url) = settings.moved.get(name) {
        return Some(Redirect::permanent(&format!("{to_url}/{rest}")).into_response());
    }
    let holds = |token: &str| {
        let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{token}")));
        !settings.revoked && request.headers.get(header::AUTHORIZATION).is_some_and(|sent| *sent == expected)
    };
    if holds(GitServer::READ_ONLY_TOKEN) {
        return target.ends_with("git-receive-pack").then(|| StatusCode::FORBIDDEN.into_response());
    }
    (!holds(GitServer::TOKEN)).then(unauthorized)
}

/// Runs `git http-backend` as a CGI program.
async fn backend(root: &Path, request: &Parts, body: &[u8]) -> Response {
    let header =
        |name: &str| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut child = Command::from(crate::owner::isolated_git())
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", root)
        .env("CONTENT_LENGTH", body.len().to_string())
        .envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "owner"),
            ("REQUEST_METHOD", request.method.as_str()),
            ("PATH_INFO", request.uri.path()),
            ("QUERY_STRING", request.uri.query().unwrap_or_default()),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
            ("HTTP_GIT_PROTOCOL", header("git-protocol")),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("git http-backend");
    let mut stdin = child.stdin.take().expect("a piped stdin");
    let (_, output) = tokio::join!(async move { stdin.write_all(body).await }, child.wait_with_output());
    let mut output = output.expect("git's answer").stdout;

    let blank_line = output.windows(4).position(|window| window == b"\r\n\r\n").expect("CGI headers");
    let content = output.split_off(blank_line + 4);
    let mut response = Response::builder();
    for (name, value) in String::from_utf8_lossy(&output).lines().filter_map(|line| line.split_once(": ")) {
        response = if name == "Status" { response.status(&value[..3]) } else { response.header(name, value) };
    }
    response.body(Body::from(content)).expect("valid CGI headers")
}
