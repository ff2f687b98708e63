//! Migrations as part of a run: the database and the repository move together, or the receipt says how not.

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_gate::Toolchain;
use shopwright_protocol::{Card, Receipt, Status};
use shopwright_standins::Owner;
use shopwright_tests::{Api, Form, Rig, RigOptions, Turn, cache};

use crate::{
    port::orders,
    project::{CONNECTION, NAME, Project, history, new_table},
};

through_both_forms!(supabases_cli_agrees_with_the_history, a_lost_reply_or_a_crash_applies_and_pushes_once);

fn migrate(arguments: Value) -> Turn {
    Turn::call("run_migration", arguments)
}

fn rows_at_stake(receipt: &Receipt) -> Vec<(&str, u64)> {
    let Some(Card::Approval { rows, .. }) = &receipt.card else { panic!("{receipt:#?}") };
    rows.iter().map(|it| (it.table.as_str(), it.count)).collect()
}

async fn supabases_cli_agrees_with_the_history(form: Form) {
    let (project, supabase) = Project::connected(form).await;
    let two = project
        .say("Two tables", [migrate(new_table("notes")).and("run_migration", new_table("faqs"))])
        .await;
    assert_eq!((two.status, two.migrations.len()), (Status::Committed, 2), "{two:#?}");
    // The owner's own migration, from a clock that is far ahead.
    let owner = Owner::clone_of(&project.repository);
    owner.push(&[(
        "supabase/migrations/20991231235959_by_hand.sql",
        "alter table notes add column pinned boolean;",
    )]);
    for (table, file) in
        [("quotes", "21000101000000_add_quotes.sql"), ("events", "21000101000001_add_events.sql")]
    {
        assert_eq!(project.ship("run_migration", new_table(table)).await.migrations, [file]);
    }
    assert_eq!(history(&supabase.sql).await, project.migrations());
    assert!(Rig::file(&project.repository, "lib/database.types.ts").contains("pinned: boolean | null"));

    let (clone, node) = (Owner::clone_of(&project.repository), Toolchain::new(cache()).node().await.unwrap());
    let dry_run = async || {
        let mut cli = tokio::process::Command::new(node.path("node"));
        cli.arg(cache().join("rig/supabase/node_modules/.bin/supabase")).current_dir(clone.path());
        cli.args(["db", "push", "--dry-run", "--db-url", &format!("{}?sslmode=disable", supabase.sql.url)]);
        cli.env("HOME", clone.path()).env("PGSSLMODE", "disable");
        let output = cli
            .envs(
                ["DO_NOT_TRACK", "SUPABASE_TELEMETRY_DISABLED", "SUPABASE_NO_UPDATE_NOTIFIER"]
                    .map(|name| (name, "1")),
            )
            .output()
            .await
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{said}");
        said
    };
    let said = dry_run().await;
    assert!(said.contains("up to date"), "{said}");
    clone.write("supabase/migrations/22000101000000_later.sql", "select 1;");
    assert!(dry_run().await.contains("22000101000000_later.sql"));
}

async fn a_lost_reply_or_a_crash_applies_and_pushes_once(form: Form) {
    let (mut project, supabase) = Project::connected(form).await;
    for (table, crashes) in [("notes", false), ("faqs", true)] {
        let (latch, commits) = (supabase.lose_next_reply().await, Rig::commits(&project.repository));
        let run =
            project.rig.post_for_stream("/v1/projects/kiln/tools/run_migration", &new_table(table)).await.run;
        latch.reached().await;
        assert_eq!(Rig::commits(&project.repository), commits, "the database comes first");
        if crashes {
            project.rig.restart(|storage| storage).await;
            project.rig.process.app.start_workers();
        }
        latch.release();

        let receipt = project.rig.stream(&format!("/v1/runs/{run}/stream")).await.finish().await.receipt;
        assert_eq!((receipt.status, receipt.migrations.len()), (Status::Committed, 1), "{receipt:#?}");
        assert_eq!(Rig::commits(&project.repository)[1..], commits);
        assert_eq!(supabase.sql.rows(&format!("select body from {table}")).await, ["first"]);
        assert_eq!(history(&supabase.sql).await, project.migrations());
    }
}

#[tokio::test]
async fn a_table_and_its_page_ship_together_or_not_at_all() {
    let project = Project::embedded(RigOptions { real_gate: true, ..RigOptions::default() }).await;
    let table_and_page = |column: &str| {
        let page = format!(
            r#"import {{ publicDb }} from "@/lib/supabase/public";

export const dynamic = "force-dynamic";

export default async function Notes() {{
  const {{ data }} = await publicDb().from("notes").select().single().throwOnError();
  return <h1>{{data.{column}}}</h1>;
}}
"#
        );
        migrate(new_table("notes"))
            .and("create_or_update_file", json!({"path": "app/notes/page.tsx", "content": page}))
    };
    let (sql, before) = (project.database().await, Rig::commits(&project.repository));

    let red = project.say("Add notes", [table_and_page("headline")]).await;
    assert!(red.status == Status::Rejected && red.text.contains("headline"), "{red:#?}");
    assert_eq!(
        (sql.value("select to_regclass('notes')").await, Rig::commits(&project.repository)),
        (String::new(), before)
    );

    let green = project.say("Add notes again", [table_and_page("body")]).await;
    assert!(green.checks.iter().all(|check| json!(check.status) == "passed"), "{green:#?}");
    assert_eq!((green.status, green.migrations.len(), green.files.len()), (Status::Committed, 1, 3));
    assert_eq!(sql.rows("select body from notes").await, ["first"]);
}

#[tokio::test]
async fn only_an_approval_deletes_and_more_rows_ask_again() {
    let project = Project::embedded(RigOptions::default()).await;
    let sql = project.database().await;
    sql.rows(&orders(3)).await;
    let asker = project
        .say("Clear the orders", [migrate(json!({"name": "clear", "sql": "delete from orders;"}))])
        .await;
    assert_eq!((asker.turns, rows_at_stake(&asker)), (1, vec![("order_items", 6), ("orders", 3)]));
    assert_eq!(project.say("Yes, I approve", []).await.status, Status::Answered, "words approve nothing");

    sql.rows(&orders(1)).await;
    let approval = "Approved: Clear the orders\n\nWhat I approved is staged, so do not send it again. Do what is left, if anything.";
    project.rig.model.on(approval, [Turn::say("Cleared.")]);
    let again = project.rig.approve(&asker.run).await.receipt;
    assert_eq!(rows_at_stake(&again), [("order_items", 8), ("orders", 4)]);
    assert_eq!(sql.value("select count(*) from orders").await, "4");

    let done = project.rig.approve(&again.run).await.receipt;
    assert_eq!((done.status, done.migrations.len()), (Status::Committed, 1), "{done:#?}");
    assert_eq!(sql.value("select count(*) from orders").await, "0");
    assert_eq!(sql.value("select count(*) from shopwright.saved_rows").await, "12");

    sql.rows(&orders(1)).await;
    assert_eq!(project.rig.approve(&again.run).await.receipt.run, done.run);
    let repeat = project.call("run_migration", json!({"name": "clear", "sql": "delete from orders;"})).await;
    assert_eq!(rows_at_stake(&repeat), [("order_items", 2), ("orders", 1)]);
    assert_eq!(project.rig.approve(&repeat.run).await.receipt.status, Status::Committed);
    assert_eq!(history(&sql).await, project.migrations());
}

#[tokio::test]
async fn a_migration_that_fails_as_it_applies_pushes_nothing_and_opens_a_repair() {
    let project = Project::embedded(RigOptions::default()).await;
    let (sql, building) = (project.database().await, project.rig.builder.hold());
    let unique = json!({"name": "unique", "sql": "create unique index on orders (name)"});
    let shipping = project.say("One order a name", [migrate(unique)]);
    let meanwhile = async {
        building.reached().await;
        sql.rows(&orders(2)).await;
        building.release();
    };
    let (receipt, ()) = tokio::join!(shipping, meanwhile);
    assert_eq!((receipt.status, receipt.repairs), (Status::Rejected, 1), "{receipt:#?}");
    let repair = project.rig.model.heard("user").pop().unwrap();
    assert!(repair.contains("23505") && !repair.contains("Buyer"), "{repair}");
    assert_eq!((Rig::commits(&project.repository).len(), history(&sql).await), (1, project.migrations()));
}

#[tokio::test]
async fn a_protected_branch_applies_nothing_and_a_late_refusal_is_mended_by_the_next_run() {
    let project = Project::embedded(RigOptions::default()).await;
    let sql = project.database().await;
    project.hook("update", "[ $1 != refs/heads/main ]");
    let aside = project.ship("run_migration", new_table("notes")).await;
    assert!(aside.migrations.is_empty() && aside.text.contains("Nothing was applied"), "{aside:#?}");
    assert_eq!(sql.value("select to_regclass('notes')").await, "");

    project.hook("update", "[ $1 != refs/heads/main ] || mkdir asked-once");
    let ahead = project.ship("run_migration", new_table("notes")).await;
    assert!(
        ahead.branch.as_deref() != Some("main") && ahead.text.contains("ahead of the code"),
        "{ahead:#?}"
    );
    assert_eq!(history(&sql).await, [project.migrations(), ahead.migrations].concat());

    project.hook("update", "");
    let next = project.ship("create_or_update_file", json!({"path": "NOTES.md", "content": "Notes\n"})).await;
    assert_eq!(history(&sql).await, project.migrations(), "{next:#?}");
    assert_eq!(sql.rows("select body from notes").await, ["first"]);
    assert!(Rig::file(&project.repository, "lib/database.types.ts").contains("notes: {"));
}

#[tokio::test]
async fn a_database_that_is_out_of_reach_is_named_and_costs_nothing() {
    let (project, supabase) = Project::connected(Form::Management).await;
    supabase.behaviour.lock().paused = true;
    let paused = project.say("Hello", []).await;
    assert!(paused.status == Status::Refused && paused.text.contains("is paused"), "{paused:#?}");
    supabase.behaviour.lock().revoked = true;
    let revoked = project.rig.start(NAME, &Api::message("Hello")).await.finish().await.receipt;
    assert!(revoked.status == Status::Refused && revoked.text.contains("connect supabase"), "{revoked:#?}");
    assert!(project.rig.model.requests().is_empty());

    let connection = supabase.connection(Form::Postgres).await;
    for (field, wrong, code) in [
        ("database_url", json!(supabase.sql.url.replace('@', "-wrong@")), "database_denied"),
        ("database_url", json!("db.example"), "bad_database_url"),
        ("secret_key", json!("wrong"), "storage_refused"),
        ("publishable_key", connection["secret_key"].clone(), "bad_api_key"),
        ("api_url", Value::Null, "incomplete_connection"),
    ] {
        let mut body = connection.clone();
        body[field] = wrong;
        assert_eq!(project.rig.send(Method::PUT, CONNECTION, body).await.1["error"]["code"], code);
    }
    project.connect(&supabase, Form::Postgres).await;
    assert_eq!(project.say("Hello", []).await.status, Status::Answered);
}
