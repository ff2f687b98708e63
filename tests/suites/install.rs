//! Each way to install gives a binary that makes a shop with no checkout, and with nothing in its cache.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use shopwright_tests::Cli;
use tempfile::TempDir;
use tokio::process::Command;

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize().unwrap()
}

async fn stdout_of(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

async fn makes_a_shop(binary: &Path, spec: &Path) {
    let elsewhere = TempDir::new().unwrap();
    let cli =
        Cli::new(vec![("SHOPWRIGHT_CACHE".into(), elsewhere.path().join("cache").display().to_string())]);
    let mut new = Command::new(binary);
    cli.lend_environment(&mut new)
        .current_dir(&elsewhere)
        .args(["new", "pots", "--json", "--spec"])
        .arg(spec);
    let project: Value = serde_json::from_str(&stdout_of(&mut new).await).unwrap();
    let receipt = &project["receipt"];
    let checks = Vec::from_iter(receipt["checks"].as_array().unwrap().iter().map(|check| &check["status"]));
    assert!(receipt["status"] == "committed" && checks == ["passed"; 4], "{receipt:#}");
}

#[tokio::test]
#[ignore = "makes a release build"]
async fn from_the_release_archive() {
    let archive = stdout_of(Command::new(checkout().join("dev")).arg("package")).await;
    let unpacked = TempDir::new().unwrap();
    stdout_of(Command::new("tar").current_dir(&unpacked).args([
        "--strip-components=1",
        "-xf",
        archive.trim(),
    ]))
    .await;
    makes_a_shop(&unpacked.path().join("shopwright"), &unpacked.path().join("examples/shop.json")).await;
}

#[tokio::test]
#[ignore = "makes a release build"]
async fn from_git_with_cargo_install() {
    let root = TempDir::new().unwrap();
    // The checkout's own target folder spares compiling every dependency again.
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| checkout().join("target"), PathBuf::from);
    let mut install = Command::new("cargo");
    install.args(["install", "--locked", "--git", &format!("file://{}", checkout().display()), "shopwright"]);
    stdout_of(install.arg("--root").arg(root.path()).arg("--target-dir").arg(target).current_dir(&root))
        .await;
    let spec = root.path().join("shop.json");
    fs::copy(checkout().join("examples/shop.json"), &spec).unwrap();
    makes_a_shop(&root.path().join("bin/shopwright"), &spec).await;
}
