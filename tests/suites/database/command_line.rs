use serde_json::json;
use shopwright_protocol::Status;
use shopwright_tests::Cli;

use crate::project::push_scaffold;

#[tokio::test]
async fn check_sql_gives_each_verdict() {
    let cli = Cli::new(Vec::new());
    let file = cli.home().join("change.sql");
    for (sql, code, verdict) in [
        ("create table a ()", 0, "allow"),
        ("delete from orders", 0, "approve"),
        ("drop schema auth", 1, "refuse"),
    ] {
        std::fs::write(&file, sql).unwrap();
        let judged = cli.json(code, &["check-sql", file.to_str().unwrap()]).await;
        assert_eq!(
            (&judged["verdict"], judged["reasons"] == json!([])),
            (&json!(verdict), verdict == "allow")
        );
    }
    assert_eq!(cli.run(&["check-sql", "missing.sql"]).await.0, 2);
}

#[tokio::test]
async fn the_embedded_database_survives_kill_9() {
    let cli = Cli::new(Vec::new());
    let mut served = cli.serve().await;
    let project = served.api.post("/v1/projects", json!({"name": "kiln"})).await;
    push_scaffold(project["repo"].as_str().unwrap().as_ref());
    let add = json!({"actions": [{"action": "add_product", "name": "Jug", "variants": [{"price": 30}]}]});
    let added = served.api.tool("kiln", "execute_store_action", add).await.receipt;
    assert_eq!(added.status, Status::Committed, "{added:#?}");
    served.child.kill().await.unwrap();

    let list = json!({"actions": [{"action": "list", "of": "products"}]}).to_string();
    let listed = cli.json(0, &["tool", "-p", "kiln", "execute_store_action", &list]).await;
    assert!(listed["text"].as_str().unwrap().contains("Jug"), "{listed:#}");
}
