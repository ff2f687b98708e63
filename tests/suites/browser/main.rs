//! The shop, the studio and other people's clients, in Chromium and Node. The tests themselves are in
//! `tests/browser`: these set their stage.

mod clients;
mod shop;
mod studio;

use std::path::{Path, PathBuf};

use shopwright_gate::Toolchain;
use shopwright_tests::{Cli, cache};
use tokio::{process::Command, sync::OnceCell};

/// A fresh copy of a folder of this repository, with its packages installed.
async fn installed(folder: &str) -> PathBuf {
    static COPIED: OnceCell<()> = OnceCell::const_new();
    let setup = Path::new(env!("CARGO_MANIFEST_DIR")).join("setup/typescript.sh");
    COPIED.get_or_init(async || run(Command::new("bash").arg(setup)).await).await;
    cache().join("rig/typescript").join(folder)
}

async fn node(folder: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(Toolchain::new(cache()).node().await.unwrap().path("node"));
    command.current_dir(installed(folder).await).args(arguments).env("NEXT_TELEMETRY_DISABLED", "1");
    command
}

/// Runs these files of `tests/browser` in turn. They can call `shopwright` as `cli` would.
async fn node_tests(files: &str, cli: &Cli) {
    let mut tests =
        node("tests/browser", &["--test", "--test-concurrency=1", "--test-reporter=spec", files]).await;
    run(cli.lend_environment(&mut tests).env("SHOPWRIGHT_BINARY", Cli::binary())).await;
}

async fn run(command: &mut Command) {
    let output = command.kill_on_drop(true).output().await.unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}
