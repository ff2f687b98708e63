//! The real `shopwright` binary, on a home of its own.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{Api, cache, eventually};

/// A developer's own settings and keys must not reach a test.
const INHERITED_PREFIXES_TO_DROP: [&str; 5] =
    ["SHOPWRIGHT_", "ANTHROPIC_", "OPENAI_", "OPENROUTER_", "GEMINI_"];

pub struct Cli {
    pub variables: Vec<(String, String)>,
    home: TempDir,
}

/// `shopwright serve`, which is killed when this is dropped.
pub struct Served {
    pub api: Api,
    pub child: Child,
}

impl Cli {
    pub fn new(variables: Vec<(String, String)>) -> Self {
        Self { variables, home: TempDir::new().unwrap() }
    }

    /// A client of a server that is running already.
    pub fn of(api: &Api) -> Self {
        Self::new(vec![
            ("SHOPWRIGHT_URL".into(), api.url.clone()),
            ("SHOPWRIGHT_API_KEY".into(), api.key.clone()),
        ])
    }

    /// The one that `SHOPWRIGHT_BINARY` names, or else the one that cargo built with this test.
    pub fn binary() -> PathBuf {
        std::env::var_os("SHOPWRIGHT_BINARY").map(PathBuf::from).unwrap_or_else(|| {
            let test = std::env::current_exe().unwrap();
            let built = test.ancestors().map(|folder| folder.join("shopwright")).find(|path| path.is_file());
            built.expect("build it first: cargo build -p shopwright")
        })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(Self::binary());
        self.lend_environment(&mut command).args(arguments).stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    /// For a program that calls the binary itself.
    pub fn lend_environment<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for (name, _) in std::env::vars() {
            if INHERITED_PREFIXES_TO_DROP.iter().any(|prefix| name.starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
            .env("SHOPWRIGHT_HOME", self.home())
            .env("SHOPWRIGHT_CACHE", cache())
            .envs(self.variables.clone())
    }

    /// The exit code, stdout and stderr.
    pub async fn run(&self, arguments: &[&str]) -> (i32, String, String) {
        let output = self.command(arguments).output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    /// The document that the command prints with `--json`. It must exit with `code`.
    pub async fn json(&self, code: i32, arguments: &[&str]) -> Value {
        let (actual, stdout, stderr) = self.run(&[arguments, &["--json"]].concat()).await;
        assert_eq!(actual, code, "{stdout}\n{stderr}");
        serde_json::from_str(&stdout).unwrap()
    }

    pub async fn serve(&self) -> Served {
        let address_file = self.home().join("server.json");
        _ = std::fs::remove_file(&address_file);
        let mut child =
            self.command(&["serve", "--listen", "127.0.0.1:0"]).stderr(Stdio::null()).spawn().unwrap();
        let address: Value = eventually(async || {
            assert_eq!(child.try_wait().unwrap(), None, "the server ended");
            serde_json::from_slice(&std::fs::read(&address_file).ok()?).ok()
        })
        .await;
        Served { api: Api::new(address["url"].as_str().unwrap(), address["key"].as_str().unwrap()), child }
    }
}
