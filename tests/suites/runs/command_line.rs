//! The real binary, in all that needs no build.

use std::{path::Path, process::Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use shopwright_standins::Owner;
use shopwright_tests::{Cli, Fault, Latch, SMALL_PROJECT, ScriptedModel, Turn};

async fn with_a_small_project(model: &ScriptedModel) -> Cli {
    let cli = Cli::new(model.variables());
    let project = cli.json(0, &["new", "My shop"]).await;
    Owner::clone_of(Path::new(project["repo"].as_str().unwrap())).push(&SMALL_PROJECT);
    cli
}

const CHAT: [&str; 7] = ["chat", "-p", "My shop", "--mode", "build", "--tier", "medium"];

#[tokio::test]
async fn the_answer_goes_to_stdout_once_and_progress_to_stderr_with_or_without_a_server() {
    let model = ScriptedModel::start().await;
    let cli = with_a_small_project(&model).await;
    model.on(
        "Price?",
        [Turn::read("app/page.tsx"), Turn::say("It is \u{1b}[2J12 euros.").after([Fault::Cut])],
    );
    let ask = async || {
        let (code, stdout, stderr) = cli.run(&[CHAT.as_slice(), &["Price?"]].concat()).await;
        assert_eq!((code, stdout.as_str()), (0, "It is [2J12 euros.\n"), "{stderr}");
        assert!(stderr.contains("Read app/page.tsx") && stderr.contains("with no commit"), "{stderr}");
    };
    tokio::join!(ask(), ask(), ask());

    let served = cli.serve().await;
    ask().await;
    assert_eq!(cli.json(1, &["serve"]).await["error"]["code"], "home_busy");
    let elsewhere = Cli::new(vec![("SHOPWRIGHT_API_KEY".into(), served.api.key.clone())]);
    assert_eq!(elsewhere.json(0, &["projects", "--url", &served.api.url]).await[0]["name"], "My shop");
}

#[tokio::test]
async fn ctrl_c_is_stop() {
    let (model, latch) = (ScriptedModel::start().await, Latch::default());
    let cli = with_a_small_project(&model).await;
    model.on("Think", [Turn::say("Hmm.").held_by(&latch)]);
    let mut chat = cli.command(&[CHAT.as_slice(), &["--json", "Think"]].concat());
    let child = chat.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    latch.reached().await;
    kill_process(Pid::from_raw(child.id().unwrap() as i32).unwrap(), Signal::INT).unwrap();

    let output = child.wait_with_output().await.unwrap();
    let receipt: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), receipt["status"].as_str()), (Some(1), Some("cancelled")));
}

#[tokio::test]
async fn mistakes_name_the_next_step_and_exit_as_documented() {
    let cli = Cli::new(Vec::new());
    cli.json(0, &["new", "shop"]).await;
    let outside = r#"{"path": "../outside.txt", "content": ""}"#;
    for (arguments, code, advice) in [
        (&["chat", "-p", "shop", "Hello"][..], 1, "ANTHROPIC_API_KEY"),
        (&["chat", "-p", "other", "Hello"], 1, "shopwright new"),
        (&["chat", "-p", "shop", "--mode", "turbo", "Hello"], 2, "build"),
        (&["new", "second", "--repo", "http://127.0.0.1:9/shop.git"], 1, "next:"),
        (&["new", "second", "--spec", "missing.json"], 1, "examples/"),
        (&["tool", "-p", "shop", "read_file", "{path}"], 2, "single quotes"),
        (&["tool", "-p", "shop", "create_or_update_file", outside], 1, "from the repository's root"),
    ] {
        let (actual, stdout, stderr) = cli.run(arguments).await;
        assert!(
            actual == code && format!("{stdout}{stderr}").contains(advice),
            "{arguments:?}: {actual}\n{stdout}{stderr}"
        );
    }
    assert_eq!(
        cli.json(0, &["projects"]).await.as_array().unwrap().len(),
        1,
        "no failed `new` left a project"
    );
}
