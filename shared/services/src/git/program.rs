//! Runs the `git` program: deaf to the user's configuration and hooks, unable to prompt, and on a clock.

use std::{
    ffi::OsStr,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::Stdio,
    sync::LazyLock,
    time::Duration,
};

use bytes::Bytes;
use rustix::process::{Pid, Signal, kill_process_group};
use secrecy::ExposeSecret;
use shopwright_protocol::{Context, Error, Result};
use tokio::{io::AsyncWriteExt, process::Command};

use super::Remote;

const TIMEOUT: Duration = Duration::from_secs(180);

/// Given a whole path, the standard library starts a program without copying this process's page tables.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| which::which("git").unwrap_or_else(|_| "git".into()));

/// All that git inherits: where programs are, and how this machine reaches the network.
const INHERITED: [&str; 10] = [
    "PATH",
    "GIT_EXEC_PATH",
    "TMPDIR",
    "http_proxy",
    "https_proxy",
    "HTTPS_PROXY",
    "all_proxy",
    "ALL_PROXY",
    "no_proxy",
    "NO_PROXY",
];

const SETTINGS: [(&str, &str); 8] = [
    ("core.hooksPath", "/dev/null"),
    ("core.quotePath", "false"),
    // Nothing is ever pruned: a commit that the owner rewound stays the base of our diff.
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
    // Git would send our Authorization header on to the new address.
    ("http.followRedirects", "false"),
    ("http.lowSpeedLimit", "1"),
    ("http.lowSpeedTime", "60"),
    ("protocol.version", "2"),
];

pub(super) struct Git {
    command: Command,
    subcommand: &'static str,
    settings: usize,
    input: Vec<u8>,
}

pub(super) struct Output {
    pub code: Option<i32>,
    pub stdout: Bytes,
    pub stderr: String,
}

impl Git {
    pub(super) fn new(git_dir: &Path, subcommand: &'static str) -> Self {
        let mut command = Command::new(&*PROGRAM);
        command.env_clear();
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        // The same roots of trust as our own HTTP client.
        for (ours, gits) in [("SSL_CERT_FILE", "GIT_SSL_CAINFO"), ("SSL_CERT_DIR", "GIT_SSL_CAPATH")] {
            command.envs(std::env::var_os(ours).map(|value| (gits, value)));
        }
        command.env("GIT_DIR", git_dir).envs([
            ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_ATTR_NOSYSTEM", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ALLOW_PROTOCOL", "file:http:https"),
            ("GIT_LITERAL_PATHSPECS", "1"),
            ("LC_ALL", "C"),
        ]);
        command.arg(subcommand);
        let git = Self { command, subcommand, settings: 0, input: Vec::new() };
        SETTINGS.iter().fold(git, |git, (name, value)| git.setting(name, value))
    }

    /// Settings travel in the environment, which, unlike arguments, other users cannot list.
    fn setting(mut self, name: &str, value: &str) -> Self {
        self.command.env(format!("GIT_CONFIG_KEY_{}", self.settings), name);
        self.command.env(format!("GIT_CONFIG_VALUE_{}", self.settings), value);
        self.settings += 1;
        self.command.env("GIT_CONFIG_COUNT", self.settings.to_string());
        self
    }

    pub(super) fn signed_in_to(self, remote: &Remote) -> Self {
        match remote.authorization() {
            Some(value) => {
                self.setting("http.extraHeader", &format!("Authorization: {}", value.expose_secret()))
            }
            None => self,
        }
    }

    pub(super) fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub(super) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub(super) fn input(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    /// What git printed, when it succeeded.
    pub(super) async fn stdout(self) -> Result<Bytes> {
        let subcommand = self.subcommand;
        let output = self.output().await?;
        if output.succeeded() {
            return Ok(output.stdout);
        }
        Err(Error::internal(format!("git {subcommand} failed: {}", output.stderr)))
    }

    pub(super) async fn output(mut self) -> Result<Output> {
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let mut child = match self.command.spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(Error::invalid("git_missing", "The git program is not installed.")
                    .hint("Install git 2.32 or newer, and put it on the PATH."));
            }
            spawned => spawned.context("starting git")?,
        };
        let mut group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
        let stdin = child.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A git that stops reading has failed, and its own message says more than a broken pipe.
                let _ = stdin.write_all(&self.input).await;
            }
        };
        let finished = async { tokio::join!(feed, child.wait_with_output()).1 };
        let Ok(output) = tokio::time::timeout(TIMEOUT, finished).await else {
            let message = format!("git {} took more than {} seconds.", self.subcommand, TIMEOUT.as_secs());
            return Err(Error::unavailable("git_timeout", message).hint("Try again in a moment."));
        };
        group.0 = None;
        let output = output.context("waiting for git")?;
        Ok(Output {
            code: output.status.code(),
            stdout: output.stdout.into(),
            stderr: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        })
    }
}

impl Output {
    pub(super) fn succeeded(&self) -> bool {
        self.code == Some(0)
    }
}

/// Ends git and its helpers when their future is dropped; gently, so that they remove their lock files.
struct ProcessGroup(Option<Pid>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            let _ = kill_process_group(leader, Signal::TERM);
        }
    }
}
