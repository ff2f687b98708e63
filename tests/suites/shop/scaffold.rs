//! One build of the scaffold, and one database, serve every `*.test.ts` in turn.

use crate::{BROWSER_TESTS, SCAFFOLD, database, installed, node, run};

#[tokio::test]
async fn buyers_visitors_and_admins_use_the_shop() {
    let database = database(&shopwright_storefront::scaffold()).await;
    let mut variables = database.api().variables();
    variables.push(("DATABASE_URL".into(), database.postgres_url()));

    let build = ["node_modules/next/dist/bin/next", "build"];
    run(node(&installed(SCAFFOLD).await, &build).await.envs(variables.clone())).await;
    let tests = ["--test", "--test-concurrency=1", "--test-reporter=spec", "*.test.ts"];
    run(node(&installed(BROWSER_TESTS).await, &tests).await.envs(variables)).await;
}
