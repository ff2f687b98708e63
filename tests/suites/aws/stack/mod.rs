//! The real binaries on a stack made from the real template. Deploying is slow, so one stack serves all of it.

mod emulator;
mod roles;
mod streaming;

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_aws_tests::{Call, Deployed, Function, Project, billed, repository};
use shopwright_protocol::{CheckStatus, Event, Status};
use shopwright_standins::GitServer;
use shopwright_tests::{Api, Rig, Turn, eventually};

use crate::users::invited;

#[tokio::test(flavor = "multi_thread")]
async fn a_deployed_stack_works() {
    let stack = Deployed::prepare().await;
    let complaint = stack.deploy("").await.unwrap_err();
    assert!(complaint.contains("the stack has no model"), "{complaint}");

    let settings = stack.usual_settings();
    let (first, ()) = tokio::join!(stack.deploy(&settings), stack.image.build());
    let first = first.unwrap_or_else(|complaint| panic!("{complaint}"));
    let operator = stack.client(&first["SHOPWRIGHT_URL"], &first["SHOPWRIGHT_API_KEY"]);
    let ada = invited(&operator, "ada").await;
    operator.post("/v1/admin/users/ada/grants", json!({"micros": 50_000_000})).await;
    no_path_or_private_address_can_be_a_remote(&ada).await;
    let (shop, calls) = a_message_goes_through_sqs_to_a_commit(&stack, &ada).await;

    // As a Windows editor would save it.
    let second = stack.deploy("\u{feff}SHOPWRIGHT_STEP_BUDGET_SECONDS=2\r\n").await.unwrap();
    assert_eq!(Vec::from_iter(second), [("SHOPWRIGHT_URL".to_owned(), first["SHOPWRIGHT_URL"].clone())]);

    let functions @ [chat, worker, _] = &stack.functions().await;
    tokio::join!(
        streaming::through_a_streaming_url(&stack, chat, &ada),
        emulator::every_sample_event_runs(&stack, functions, &calls),
    );
    deleting_a_project_deletes_its_data(&stack, worker, &ada, &shop).await;
    roles::every_call_was_within_its_role(&stack, functions, &ada).await;
}

#[test]
fn the_dockerfile_runs_the_steps_that_are_tested_here() {
    let dockerfile = std::fs::read_to_string(repository().join("infra/image/Dockerfile")).unwrap();
    for step in ["install.sh worker ", "install.sh builder ", "seed.sh "] {
        assert!(dockerfile.contains(&format!("\nRUN /opt/{step}")), "{step}");
    }
}

#[test]
fn deploying_names_every_missing_program_first() {
    let only_basics = tempfile::tempdir().unwrap();
    for program in ["bash", "dirname", "mktemp", "rm"] {
        let found =
            Command::new("sh").args(["-c", &format!("command -v {program}")]).output().unwrap().stdout;
        std::os::unix::fs::symlink(str::from_utf8(&found).unwrap().trim(), only_basics.path().join(program))
            .unwrap();
    }
    let output =
        Command::new(repository().join("infra/deploy")).env("PATH", only_basics.path()).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for program in ["aws", "sam", "jq", "zip", "cargo", "cargo-lambda", "docker"] {
        assert!(complaint.contains(&format!("\n  {program}: ")), "{complaint}");
    }
}

async fn no_path_or_private_address_can_be_a_remote(user: &Api) {
    let own_server = user.url.replace("http:", "https:");
    for (repo, code) in [
        (json!(null), "repo_required"),
        (json!("shop.git"), "bad_repository"),
        (json!(own_server), "private_address"),
    ] {
        let (status, body) =
            user.send(Method::POST, "/v1/projects", json!({"name": "x", "repo": repo})).await;
        assert_eq!((status, body["error"]["code"].as_str()), (400, Some(code)), "{body}");
    }
}

/// Gives the project, and the calls that the message took.
async fn a_message_goes_through_sqs_to_a_commit(stack: &Deployed, user: &Api) -> (Project, Vec<Call>) {
    let shop = stack.shop(user, "shop").await;
    let (path, page) = (
        "app/(site)/hours/page.tsx",
        "export default function Hours() {\n  return <h1>Open daily</h1>;\n}\n",
    );
    stack.model.on(
        "Add our hours",
        [Turn::read("package.json"), Turn::write(path, page), Turn::say("They are up.")],
    );

    let before = stack.aws.wiretap.calls().len();
    let answer = user.chat("shop", "Add our hours").await;
    let receipt = &answer.receipt;
    assert_eq!(receipt.status, Status::Committed, "{receipt:#?}");
    assert!(receipt.checks.iter().all(|check| check.status == CheckStatus::Passed), "{:#?}", receipt.checks);
    assert_eq!(Rig::commits(&shop.repository).len(), 2);
    assert_eq!(Rig::commits(&shop.repository).first(), receipt.commit.as_ref());
    assert_eq!(Rig::file(&shop.repository, path), page.trim_end());
    // The stand-in holds the builder's answer back until it is whole, but the worker reports its own check.
    let shown = answer.events.iter().filter(|event| matches!(event, Event::Check { .. })).count();
    assert!(shown > receipt.checks.len(), "the stream showed only the verdict: {:#?}", answer.events);

    let calls = stack.aws.wiretap.calls().split_off(before);
    println!("A message that commits: {:?}", billed(&calls));
    let invokes: Vec<_> = calls.iter().filter(|call| call.operation == "Invoke").collect();
    assert_eq!(invokes.len(), 1);
    assert_eq!(invokes[0].headers["x-amz-tenant-id"], shop.id);
    let leaks = |call: &&Call| call.body.to_string().contains(GitServer::TOKEN);
    assert!(
        !stack.aws.wiretap.calls().iter().any(|call| leaks(&call)),
        "the git token was sent to AWS unsealed"
    );
    logs_and_metrics_are_json(stack, &shop, &receipt.run).await;
    (shop, calls)
}

async fn logs_and_metrics_are_json(stack: &Deployed, shop: &Project, run: &str) {
    let lines = stack.aws.logged("/shopwright/worker").await;
    let chat = stack.aws.logged("/shopwright/chat").await;
    // The first span is the runtime's, with the request's id.
    let in_run = |line: &&Value| line["spans"][1]["run"] == run && line["spans"][1]["project"] == shop.id;
    assert!(chat.iter().filter(in_run).any(|line| line["message"] == "run finished"), "{chat:#?}");
    assert!(lines.iter().filter(in_run).any(|line| line["spans"][1]["step"] == "verify"), "{lines:#?}");

    let is_metric = |line: &&Value| line["check"] == "build" && line["outcome"] == "passed";
    let metric = lines.iter().find(is_metric).unwrap_or_else(|| panic!("{lines:#?}"));
    let described = json!([{
        "Namespace": "Shopwright/shopwright",
        "Dimensions": [["check", "outcome"]],
        "Metrics": [{"Name": "check_ms", "Unit": "Milliseconds"}],
    }]);
    assert_eq!(metric["_aws"]["CloudWatchMetrics"], described);
    assert!(
        chat.iter().any(|line| line["cost_micros"].as_u64() > Some(0) && line["_aws"].is_object()),
        "{chat:#?}"
    );
}

async fn deleting_a_project_deletes_its_data(
    stack: &Deployed,
    worker: &Function,
    owner: &Api,
    shop: &Project,
) {
    let variables = &worker.variables;
    let objects = async || {
        let bucket = json!({"Bucket": variables["SHOPWRIGHT_BUCKET"]});
        stack.aws.call("s3api", "list-objects-v2", bucket).await.to_string()
    };
    let kept = objects().await;
    assert!(
        ["snapshots", "builds"].iter().all(|folder| kept.contains(&format!("{folder}/{}/", shop.id))),
        "{kept}"
    );

    owner.post("/v1/projects/shop/delete", json!({"confirm": "shop"})).await;
    let scan = json!({"TableName": variables["SHOPWRIGHT_TABLE"], "ProjectionExpression": "pk"});
    eventually(async || {
        let keys = stack.aws.call("dynamodb", "scan", scan.clone()).await.to_string();
        (!keys.contains(&shop.id)).then_some(())
    })
    .await;
    assert!(!objects().await.contains(&shop.id));
    assert_eq!(Rig::commits(&shop.repository).len(), 2);
}
