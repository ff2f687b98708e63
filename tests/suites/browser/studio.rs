//! The studio, served by the real binary, with the real gate behind it.

use axum::{Router, routing::post};
use serde_json::{Value, json};
use shopwright_standins::Server;
use shopwright_tests::{Cli, Latch, ScriptedModel, Turn};

use crate::node_tests;

const MARKUP: &str = r#"<img src=x onerror="alert(1)">"#;

#[tokio::test]
async fn an_owner_makes_changes_and_publishes_a_shop() {
    let (model, summary, never) = (ScriptedModel::start().await, Latch::default(), Latch::default());
    let spec: Value = serde_json::from_str(include_str!("../../../examples/shop.json")).unwrap();
    let made = "Your shop is ready, with a home page, a studio page and eight sample pieces.";
    model.on(
        "A shop for my stoneware, warm and calm",
        [Turn::call("generate_store_with_seo", json!({"spec": spec})), Turn::say(made)],
    );
    model.on(
        "Make this headline shorter\n\n(In the section \"hero\" of the page /, at \"Pots that ask to be picked up\".)",
        [
            Turn::call("modify_store_section", json!({"id": "hero", "set": {"title": "Made to be held"}})),
            Turn::say("The headline is shorter now.").held_by(&summary),
        ],
    );
    let removal =
        json!({"name": "remove_oil_bottle", "sql": "delete from products where slug = 'oil-bottle';"});
    model.on("Remove the oil bottle", [Turn::call("run_migration", removal), Turn::say("It is gone.")]);
    model.on("Rewrite every page", [Turn::say("Starting with the home page.").held_by(&never)]);
    model.on(
        "Add a file with an odd name",
        [Turn::write(&format!("{MARKUP}.md"), MARKUP), Turn::say(&format!("Added {MARKUP}"))],
    );

    let releaser = Server::start(Router::new().route("/", post(async move || summary.release()))).await;
    let mut variables = model.variables();
    variables.push(("SHOPWRIGHT_HEALTH_SECONDS".into(), "600".into()));
    let owner = Cli::new(variables);
    let server = owner.serve().await;
    let mut client = Cli::of(&server.api);
    client.variables.push(("RELEASE_SUMMARY".into(), releaser.url.clone()));
    node_tests("studio.ts", &client).await;
    never.abandoned().await;
}
