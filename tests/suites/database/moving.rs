//! Moving out of the embedded database, backing up and restoring.

use std::fs;

use serde_json::{Value, json};
use shopwright_tests::{Cli, Form, Rig, RigOptions, Sql, Supabase, phone_photo, shade_at};

use crate::{
    port::orders,
    project::{CONNECTION, NAME, Project, history, new_table},
};

through_both_forms!(the_catalog_moves_out_and_a_backup_brings_all_of_it_back);

const IMAGE: &str = "select url from product_images";

/// Every row of every table of the shop's.
async fn everything(sql: &Sql) -> Vec<String> {
    let select = |table: &String| format!("select '{table}', t::text from {table} t");
    let tables = sql.rows("select tablename from pg_tables where schemaname = 'public'").await;
    sql.rows(&format!("{} order by 1, 2", tables.iter().map(select).collect::<Vec<_>>().join(" union all ")))
        .await
}

async fn the_catalog_moves_out_and_a_backup_brings_all_of_it_back(form: Form) {
    let (project, supabase) = tokio::join!(Project::embedded(RigOptions::default()), Supabase::start());
    let mut cli = Cli::of(&project.rig);
    let path = |name: &str| cli.home().join(name).display().to_string();
    let (photo, backup) = (path("JUG.jpg"), path("backup"));
    let actions = json!([
        {"action": "add_product", "name": "Jug", "category": "Jugs", "variants": [{"sku": "JUG", "price": 30, "stock": 4}]},
        {"action": "update_settings", "tax_mode": "included", "tax_percent": 5.5, "email": "kiln@example.com"},
        {"action": "save_shipping", "name": "Post", "price": 4.9},
        {"action": "save_coupon", "code": "SPRING", "amount_off": 5},
    ]);
    project.ship("execute_store_action", json!({ "actions": actions })).await;
    project.ship("run_migration", new_table("notes")).await;
    let makers = "create table makers (id int primary key, email text); alter table makers enable row level security;
        insert into makers values (1, 'maker@example.com'); alter table products add maker_id int references makers;
        alter table products add checked_by uuid references admins;";
    project.ship("run_migration", json!({"name": "makers", "sql": makers})).await;
    fs::write(&photo, phone_photo(100)).unwrap();
    cli.json(0, &["import", "-p", NAME, &photo]).await;
    let embedded = project.database().await;
    embedded.rows(&format!("{}; insert into notes (body) values ('second')", orders(2))).await;
    let old_url = embedded.value(IMAGE).await;
    project
        .ship(
            "create_or_update_file",
            json!({"path": "lib/hero.ts", "content": format!("export const hero = {old_url:?};\n")}),
        )
        .await;

    let connected = supabase.connect(&mut cli, NAME, form).await;
    let (sql, url) = (&supabase.sql, supabase.sql.value(IMAGE).await);
    assert_eq!((&connected["moved"]["images"], history(sql).await), (&json!(1), project.migrations()));
    assert!(url.starts_with(&supabase.api().await.url()), "{url}");
    assert_eq!(shade_at(&url).await, 100);
    let stays = |row: &String| row.starts_with("order") || row.starts_with("outbox");
    let moved: Vec<_> = everything(&embedded)
        .await
        .into_iter()
        .filter(|row| !stays(row))
        .map(|row| row.replace(&old_url, &url))
        .collect();
    assert_eq!(everything(sql).await, moved);
    assert_eq!(sql.value("insert into notes (body) values ('third') returning id").await, "3");
    project.ship("create_or_update_file", json!({"path": "NOTES.md", "content": "Moved.\n"})).await;
    assert!(Rig::file(&project.repository, "lib/hero.ts").contains(&url));

    sql.rows(&orders(3)).await;
    let before = everything(sql).await;
    cli.json(0, &["backup", "-p", NAME, &backup]).await;
    assert_eq!(cli.run(&["backup", "-p", NAME, &backup]).await.0, 2, "a backup is never overwritten");
    sql.rows("truncate orders, products, settings, notes cascade; delete from storage.objects; insert into notes (body) values ('later')").await;
    sql.rows("create table newer (product_id uuid references products)").await;
    assert_eq!(cli.run(&["restore", "-p", NAME, &backup]).await.0, 2, "a restore must be agreed to");
    assert_eq!(cli.json(0, &["restore", "-p", NAME, &backup, "--replace"]).await["left_out"], 0);
    assert_eq!((everything(sql).await, shade_at(&url).await), (before, 100));

    let second = format!("{backup}-2");
    cli.json(0, &["backup", "-p", NAME, &second]).await;
    let saved: Value =
        serde_json::from_slice(&fs::read(format!("{second}/saved-rows.json")).unwrap()).unwrap();
    let notes = saved.as_array().unwrap().iter().rfind(|it| it["table"] == "notes").unwrap();
    assert_eq!(notes["rows"][0]["body"], "later");
}

#[tokio::test]
async fn a_database_with_tables_of_its_own_is_never_overwritten() {
    let (project, supabase) = tokio::join!(Project::embedded(RigOptions::default()), Supabase::start());
    project.database().await;
    supabase.sql.rows("create table products as select 'theirs' as name").await;
    let refusal =
        project.rig.send(reqwest::Method::PUT, CONNECTION, supabase.connection(Form::Postgres).await).await.1;
    assert_eq!(refusal["error"]["code"], "database_not_empty");
    assert_eq!(everything(&supabase.sql).await, ["products|(theirs)"]);
    assert_eq!(project.rig.get(CONNECTION).await["url"], Value::Null);
}
