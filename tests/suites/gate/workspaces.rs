//! A pnpm workspace with two applications, one on Next 16 and one on Next 15.

use std::{env, fs};

use serde_json::{Value, json};
use shopwright_gate::{Builder, Install, LocalBuilder};
use shopwright_protocol::Tree;
use shopwright_tests::cache;
use tokio::process::Command;

use crate::{LAYOUT, PAGE, TYPE_ERROR, Verdict, project, toolchain};

fn manifest(name: &str, next: &str, typescript: &str) -> String {
    let scaffold: Value = serde_json::from_str(project(&[]).text("package.json").unwrap()).unwrap();
    let mut dependencies = json!({"next": next, "typescript": typescript});
    for (field, name) in [
        ("dependencies", "react"),
        ("dependencies", "react-dom"),
        ("devDependencies", "@types/react"),
        ("devDependencies", "@types/node"),
    ] {
        dependencies[name] = scaffold[field][name].clone();
    }
    json!({"name": name, "scripts": {"build": "next build"}, "dependencies": dependencies}).to_string()
}

/// With a lockfile that pnpm itself has written.
async fn workspace() -> Tree {
    let mut tree = Tree::from([("package.json", "{}"), ("pnpm-workspace.yaml", "packages: [apps/*]\n")]);
    for (name, next, typescript) in [("new", "16", "7"), ("old", "15", "5")] {
        tree.write(format!("apps/{name}/package.json"), manifest(name, next, typescript));
        tree.write(format!("apps/{name}/app/layout.tsx"), LAYOUT);
        tree.write(format!("apps/{name}/app/page.tsx"), PAGE);
    }
    let folder = tempfile::tempdir().unwrap();
    for (path, file) in tree.iter() {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), &*file.content).unwrap();
    }
    let (pnpm, node) = (toolchain().npm_package("pnpm@10").await.unwrap(), toolchain().node().await.unwrap());
    let mut locking = Command::new(pnpm.path("pnpm"));
    locking.args(["install", "--lockfile-only"]).current_dir(folder.path());
    locking.env("PATH", format!("{}:{}", node.bin.display(), env::var("PATH").unwrap()));
    let locked = locking.output().await.unwrap();
    assert!(locked.status.success(), "{locked:?}");
    tree.write("pnpm-lock.yaml", fs::read_to_string(folder.path().join("pnpm-lock.yaml")).unwrap());
    tree
}

#[tokio::test]
async fn a_package_goes_into_pnpms_lockfile_and_each_application_is_checked() {
    let (builder, mut tree) = (LocalBuilder::new(cache()), workspace().await);
    let install = Install {
        project: "gate-pnpm".into(),
        tree: tree.clone(),
        packages: vec!["clsx@^2".into()],
        dev: false,
    };
    let changes = builder.install(install).await.unwrap();
    assert_eq!(changes.keys().collect::<Vec<_>>(), ["apps/new/package.json", "pnpm-lock.yaml"]);

    tree.apply(&changes);
    tree.write("apps/new/app/page.tsx", format!("import clsx from 'clsx';\nclsx('a');\n{PAGE}"));
    Verdict::on(&builder, "gate-pnpm", tree.clone()).await.is_green();

    tree.write("apps/old/price.ts", TYPE_ERROR);
    Verdict::on(&builder, "gate-pnpm", tree).await.fails("types", &["apps/old/price.ts:1:14"]);
}
