//! What a project's own code can reach while it is built.

use std::fs;

use shopwright_gate::LocalBuilder;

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
        fs.readFileSync(".env.local", "utf8").includes("planted"),
        attempt(() => fs.writeFileSync("node_modules/react/mark", "")) && """#
    ));
    let looking = reporting(r#"fs.existsSync("node_modules/react/mark")"#);

    for sandbox in both().await {
        let builder = LocalBuilder::in_sandbox(toolchain(), sandbox);
        let files = [("next.config.ts", prying.as_str()), (".env.local", "STRIPE_SECRET_KEY=planted")];
        Verdict::on(&builder, "gate-prying", project(&files))
            .await
            .fails("build", &["saw: refused refused false"]);
        // A project that is made afterwards would take any mark from the shared dependencies.
        let neighbour = format!("gate-neighbour-{}", rand::random::<u32>());
        let files = [("next.config.ts", looking.as_str())];
        Verdict::on(&builder, &neighbour, project(&files)).await.fails("build", &["saw: false"]);
    }
}
