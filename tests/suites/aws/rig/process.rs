//! The programs that `tests/setup/python.sh` installs, run with nothing of the caller's AWS account in reach.

use std::{
    fs::{self, File},
    net::TcpListener,
    path::{Path, PathBuf},
    process::Stdio,
};

use rustix::process::{Pid, Signal, kill_process_group};
use shopwright_tests::{Cli, cache, eventually};
use tempfile::TempDir;
use tokio::process::{Child, Command};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap().to_owned()
}

/// A program of one of the Python environments, which must be one that keeps to loopback.
pub fn installed(environment: &str, program: &str) -> PathBuf {
    assert!(packages(environment).join("loopback_only.pth").exists(), "run tests/setup/python.sh");
    rig().join(environment).join("bin").join(program)
}

pub(crate) fn packages(environment: &str) -> PathBuf {
    let mut pythons = fs::read_dir(rig().join(environment).join("lib")).expect("run tests/setup/python.sh");
    pythons.next().unwrap().unwrap().path().join("site-packages")
}

pub(crate) fn rig() -> PathBuf {
    cache().join("rig/python")
}

/// The folder of the functions' binaries, which is that of the command line's.
pub fn binaries() -> PathBuf {
    let folder = Cli::binary().parent().unwrap().to_owned();
    assert!(folder.join("shopwright-chat").exists(), "the functions are not built: run cargo build");
    folder
}

/// A command whose only AWS is at `endpoint`. It keeps `PATH`, and how to reach the package registries.
pub fn command(program: impl AsRef<Path>, endpoint: &str) -> Command {
    assert!(endpoint.starts_with("http://127.0.0.1:"), "{endpoint} is not on loopback");
    let mut command = Command::new(program.as_ref());
    let is_private = |name: &str| {
        ["AWS_", "SHOPWRIGHT_"].iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("_API_KEY")
    };
    for (name, _) in std::env::vars().filter(|(name, _)| is_private(name)) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null()).env("__SAM_CLI_APP_DIR", rig().join("sam-settings")).envs([
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_ACCESS_KEY_ID", "test"),
        ("AWS_SECRET_ACCESS_KEY", "test"),
        ("AWS_REGION", "us-east-1"),
        ("AWS_DEFAULT_REGION", "us-east-1"),
        ("AWS_CONFIG_FILE", "/dev/null"),
        ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("CARGO_LAMBDA_DO_NOT_TRACK", "1"),
        ("CARGO_NET_OFFLINE", "true"),
        ("DO_NOT_TRACK", "1"),
        ("SAM_CLI_TELEMETRY", "0"),
    ]);
    command
}

/// What the command printed, or else its complaint.
pub(crate) async fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.kill_on_drop(true).output().await.unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A server and its children, which end when this is dropped. A failing test shows the end of its output.
pub struct Daemon {
    child: Child,
    folder: TempDir,
}

impl Daemon {
    pub fn start(command: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let log = File::create(folder.path().join("output")).unwrap();
        command.env("TMPDIR", folder.path()).stdout(log.try_clone().unwrap()).stderr(log).process_group(0);
        Self { child: command.spawn().unwrap(), folder }
    }

    pub async fn listening(mut self, port: u16) -> Self {
        eventually(async || {
            assert!(self.child.try_wait().unwrap().is_none(), "a server ended as it started");
            tokio::net::TcpStream::connect(("127.0.0.1", port)).await.ok()
        })
        .await;
        self
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("output")).unwrap()).into_owned()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // It has no id if it has ended by itself.
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            _ = kill_process_group(group, Signal::KILL);
        }
        if std::thread::panicking() {
            let output = self.output();
            let lines: Vec<_> = output.lines().collect();
            eprintln!("--- a server's last words\n{}", lines[lines.len().saturating_sub(60)..].join("\n"));
        }
    }
}
