//! What a project's own code can reach while it is built.

use std::fs;

use shopwright_gate::LocalBuilder;
use shopwright_protocol::Tree;

use crate::{Verdict, both, project, toolchain};

/// A `next.config.ts` that runs `code` and fails the build with what that gives.
fn reporting(code: &str) -> String {
    format!(
        r#"import fs from "node:fs";
const attempt = (work: () => unknown) => {{ try {{ return work(); }} catch {{ return "refused"; }} }};
throw new Error("saw: " + [{code}].join(" "));"#
    )
}

#[tokio::test]
async fn a_build_reads_no_secret_and_leaves_no_mark_on_another_project() {
    let home = tempfile::tempdir_in(std::env::home_dir().unwrap()).unwrap();
    let (secret, projects) = (home.path().join("secret"), toolchain().cache().join("projects"));
    fs::write(&secret, "planted").unwrap();
    let prying = reporting(&format!(
        r#"attempt(() => fs.readFileSync({secret:?})),
        attempt(() => fs.readdirSync({projects:?})),
        [".env.local", ".npmrc"].some((file) => fs.readFileSync(file, "utf8").includes("planted")),
        attempt(() => fs.writeFileSync("node_modules/react/mark", "")) && """#
    ));
    let looking = reporting(r#"fs.existsSync("node_modules/react/mark")"#);

    for sandbox in both().await {
        let builder = LocalBuilder::in_sandbox(toolchain(), sandbox);
        let files = [
            ("next.config.ts", prying.as_str()),
            (".env.local", "STRIPE_SECRET_KEY=planted"),
            (".npmrc", "//registry.example/:_authToken=planted"),
        ];
        Verdict::on(&builder, "gate-prying", project(&files))
            .await
            .fails("build", &["saw: refused refused false"]);
        // A project that is made afterwards would take any mark from the shared dependencies.
        let neighbour = format!("gate-neighbour-{}", rand::random::<u32>());
        let files = [("next.config.ts", looking.as_str())];
        Verdict::on(&builder, &neighbour, project(&files)).await.fails("build", &["saw: false"]);
    }
}

#[tokio::test]
async fn a_program_that_a_build_planted_does_not_stand_in_for_npm() {
    let (builder, name) =
        (LocalBuilder::new(toolchain().cache().into()), format!("gate-planting-{}", rand::random::<u32>()));
    let planting = r#"mkdir -p node_modules/.bin && printf '#!/bin/sh\necho hijacked; exit 1' > node_modules/.bin/npm && chmod +x node_modules/.bin/npm; echo planted; exit 1"#;
    let manifest = |version: &str| {
        let next = serde_json::json!({"next": format!("file:./next-{version}")});
        serde_json::json!({"scripts": {"build": planting}, "dependencies": next}).to_string()
    };
    for version in ["1", "2"] {
        let (manifest, next) = (manifest(version), format!("next-{version}/package.json"));
        let tree = Tree::from([
            ("package.json", &*manifest),
            (&*next, r#"{"name": "next", "version": "16.0.0"}"#),
            ("app/page.tsx", ""),
        ]);
        Verdict::on(&builder, &name, tree).await.fails("build", &["planted"]);
    }
}
