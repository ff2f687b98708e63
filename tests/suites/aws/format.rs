//! What was stored in format 1 opens whole, as a home folder and as a table.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use aws_sdk_dynamodb::{Client, types::AttributeValue};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use shopwright_aws_tests::{Ministack, repository};
use shopwright_standins::{GitServer, Owner, git};
use shopwright_storage::{Key, Storage, Write};
use shopwright_tests::{Api, Ports, Rig, RigOptions, SMALL_PROJECT, Turn};
use tempfile::TempDir;

/// The first table that a [`Ministack`] makes.
const TABLE: &str = "storage-0";
const BALANCES: (&str, &str) = ("SHOPWRIGHT_BALANCES", "true");

/// As in DynamoDB's own JSON, but with binary values as the text that they hold.
#[derive(Serialize, Deserialize)]
enum Attribute {
    S(String),
    N(String),
    B(String),
}

impl From<Attribute> for AttributeValue {
    fn from(attribute: Attribute) -> Self {
        match attribute {
            Attribute::S(text) => Self::S(text),
            Attribute::N(number) => Self::N(number),
            Attribute::B(text) => Self::B(text.into_bytes().into()),
        }
    }
}

impl From<AttributeValue> for Attribute {
    fn from(value: AttributeValue) -> Self {
        match value {
            AttributeValue::S(text) => Self::S(text),
            AttributeValue::N(number) => Self::N(number),
            AttributeValue::B(bytes) => Self::B(String::from_utf8(bytes.into_inner()).unwrap()),
            other => panic!("{other:?}"),
        }
    }
}

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures/format-1").join(name)
}

fn read_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
}

async fn answer(api: &Api, path: &str) -> Value {
    if path.ends_with("/stream") {
        json!(api.stream(path).await.finish().await.events)
    } else {
        api.get(path).await
    }
}

async fn assert_whole(storage: Storage) {
    let variables = vec![(BALANCES.0, BALANCES.1.into())];
    let rig = Rig::with(RigOptions {
        ports: Some(Ports { storage: storage.clone(), backing: Arc::new(()) }),
        variables,
        ..RigOptions::default()
    })
    .await;
    let answers = read_json("answers.json");
    for (path, then) in answers.as_object().unwrap() {
        assert_eq!(answer(&rig, path).await, *then, "{path}");
    }
    let partition = format!("project#{}", answers["/v1/projects"][0]["id"].as_str().unwrap());
    let project: Value = storage.store.read(&Key::new(&partition, "project")).await.unwrap().unwrap();
    let sealed = serde_json::from_value(project["repo_token"].clone()).unwrap();
    storage.vault.open(&format!("{partition}/repo"), &sealed).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_home_folder_and_a_table_of_format_1_open_whole() {
    let home = TempDir::new().unwrap();
    copy(&fixture("home/."), home.path());
    let embedded = Storage::embedded(home.path()).unwrap();
    assert_whole(embedded.clone()).await;

    let aws = Ministack::start().await;
    let store = aws.storage().await.store;
    for item in serde_json::from_value::<Vec<HashMap<String, Attribute>>>(read_json("table.json")).unwrap() {
        let item = item.into_iter().map(|(name, attribute)| (name, attribute.into())).collect();
        Client::new(&aws.config).put_item().table_name(TABLE).set_item(Some(item)).send().await.unwrap();
    }
    assert_whole(Storage { store, ..embedded }).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "writes the fixtures, which is done once for each format"]
async fn write_the_fixtures() {
    let (rig, folder) = (Rig::with_settings(&[BALANCES]).await, TempDir::new().unwrap());
    git(folder.path(), &["init", "--bare", "--initial-branch=main", "shop.git"]);
    Owner::clone_of(&folder.path().join("shop.git")).push(&SMALL_PROJECT);
    let host = GitServer::start(folder.path(), None).await;
    rig.post(
        "/v1/projects",
        json!({"name": "shop", "repo": host.url("shop.git"), "token": GitServer::TOKEN}),
    )
    .await;
    rig.post("/v1/admin/users/owner/grants", json!({"micros": 9_000_000})).await;
    rig.post("/v1/keys", json!({"label": "laptop"})).await;
    rig.send(Method::PUT, "/v1/projects/shop/secrets/MAP_TOKEN", json!({"value": "for the map"})).await;
    let writing = Turn::write("NOTES.md", "Hello\n").and("save_preference", json!({"rule": "Be brief."}));
    rig.model.on("Add notes", [Turn::read("README.md"), writing, Turn::say("Added.")]);
    let proposal =
        json!({"name": "Stock", "schedule": "0 9 * * 1", "time_zone": "UTC", "message": "Count it"});
    let card = rig.tool("shop", "propose_automation", proposal).await.receipt.run;
    let runs = [
        rig.chat("shop", "Add notes").await,
        rig.chat("shop", "/goal Sell mugs").await,
        rig.approve(&card).await,
    ];

    let month = rig.get("/v1/statement").await["month"].as_str().unwrap().to_owned();
    let mut paths = vec!["/v1/projects".into(), "/v1/keys".into(), format!("/v1/statement?month={month}")];
    paths.extend(
        ["threads", "threads/main", "preferences", "secrets", "automations"]
            .map(|part| format!("/v1/projects/shop/{part}")),
    );
    paths.extend(
        runs.iter().map(|run| &run.receipt.run).chain([&card]).map(|run| format!("/v1/runs/{run}/stream")),
    );
    let mut answers = Map::new();
    for path in paths {
        answers.insert(path.clone(), answer(&rig, &path).await);
    }
    rig.process.app.halt().await;

    fs::create_dir_all(fixture("home")).unwrap();
    fs::write(fixture("answers.json"), format!("{}\n", json!(answers))).unwrap();
    for name in ["blobs", "vault.key"] {
        copy(&rig.home().join(name), &fixture("home"));
    }
    let sqlite = rusqlite::Connection::open(rig.home().join("store.sqlite")).unwrap();
    sqlite.execute("VACUUM INTO ?1", [fixture("home/store.sqlite").to_str()]).unwrap();

    let aws = Ministack::start().await;
    let store = aws.storage().await.store;
    let mut lasting = sqlite.prepare("SELECT part, sort, value FROM items WHERE expires_at IS NULL").unwrap();
    let items: Vec<(String, String, Vec<u8>)> =
        lasting.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
    for (partition, sort, value) in items {
        let value: Value = serde_json::from_slice(&value).unwrap();
        store.commit(vec![Write::put(Key::new(partition, sort), &value)]).await.unwrap();
    }
    let items = Client::new(&aws.config).scan().table_name(TABLE).send().await.unwrap().items.unwrap();
    let dump: Value = items
        .into_iter()
        .map(|item| {
            Value::from_iter(item.into_iter().map(|(name, value)| (name, json!(Attribute::from(value)))))
        })
        .collect();
    fs::write(fixture("table.json"), format!("{dump}\n")).unwrap();
}
