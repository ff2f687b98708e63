//! The generated shop in Chromium, on PostgreSQL. The tests themselves are in `tests/browser/shop`.

mod scaffold;

use std::path::{Path, PathBuf};

use shopwright_gate::{Sandbox, Toolchain, backend::Throwaway};
use shopwright_protocol::Tree;
use shopwright_tests::cache;
use tokio::{process::Command, sync::OnceCell};

const SCAFFOLD: &str = "shared/storefront/scaffold";
const BROWSER_TESTS: &str = "tests/browser/shop";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A fresh copy of one of the two folders above, with its packages installed.
async fn installed(folder: &str) -> PathBuf {
    static COPIED: OnceCell<()> = OnceCell::const_new();
    COPIED
        .get_or_init(async || {
            run(Command::new("bash").arg(repository().join("tests/setup/typescript.sh"))).await
        })
        .await;
    cache().join("rig/typescript").join(folder)
}

async fn node(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(Toolchain::new(cache()).node().await.unwrap().path("node"));
    command.current_dir(folder).args(arguments).env("NEXT_TELEMETRY_DISABLED", "1");
    command
}

async fn run(command: &mut Command) {
    let output = command.kill_on_drop(true).output().await.unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}

async fn database(tree: &Tree) -> Throwaway {
    let toolchain = Toolchain::new(cache());
    Throwaway::start(&toolchain, &Sandbox::detect(&toolchain).await.unwrap(), tree).await.unwrap()
}
