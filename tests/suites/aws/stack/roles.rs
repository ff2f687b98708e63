//! ministack gives each function its role from the template, and refuses whatever that role does not allow.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};
use shopwright_aws_tests::{Deployed, Function};
use shopwright_tests::Api;

pub(super) async fn every_call_was_within_its_role(
    stack: &Deployed,
    [chat, _, builder]: &[Function; 3],
    user: &Api,
) {
    let calls = stack.aws.wiretap.calls();
    let denied: Vec<_> = calls.iter().filter(|call| call.denied).collect();
    assert!(denied.is_empty(), "{denied:#?}");

    // Only the keys of a role come with a session token. The rest ran as root, under the emulators.
    let under_a_role = calls.iter().filter(|call| call.headers.contains_key("x-amz-security-token"));
    let tried: BTreeSet<_> = under_a_role.map(|call| (call.caller, call.operation.as_str())).collect();
    let common = [
        "Decrypt",
        "GetItem",
        "GetSecretValue",
        "PutItem",
        "Query",
        "S3 GET",
        "SendMessage",
        "TransactWriteItems",
    ];
    let own =
        [("chat", "GenerateDataKey"), ("worker", "Invoke"), ("worker", "S3 PUT"), ("worker", "S3 POST")];
    for expected in common.into_iter().flat_map(|call| [("chat", call), ("worker", call)]).chain(own) {
        assert!(tried.contains(&expected), "{expected:?} was never held against its role");
    }
    assert!(!tried.iter().any(|(caller, _)| *caller == "operator"), "the builder used its keys: {tried:?}");

    the_builder_can_only_log(stack, builder).await;
    a_call_outside_a_role_is_seen(stack, chat, user).await;
}

async fn attached_policies(stack: &Deployed, function: &Function) -> Value {
    let role = json!({"RoleName": function.role});
    stack.aws.call("iam", "list-attached-role-policies", role).await["AttachedPolicies"].take()
}

async fn the_builder_can_only_log(stack: &Deployed, builder: &Function) {
    assert_eq!(attached_policies(stack, builder).await, json!([]));
    let policy = json!({"RoleName": builder.role, "PolicyName": "builder"});
    let policy = stack.aws.call("iam", "get-role-policy", policy).await;
    let statements = policy["PolicyDocument"]["Statement"].as_array().unwrap();
    let actions: Vec<_> = statements.iter().map(|statement| &statement["Action"]).collect();
    assert_eq!(actions, [&json!(["logs:CreateLogStream", "logs:PutLogEvents"])]);
    assert!(builder.variables.is_empty());
}

/// Shows that the check above can fail.
async fn a_call_outside_a_role_is_seen(stack: &Deployed, chat: &Function, user: &Api) {
    let policy = &attached_policies(stack, chat).await[0]["PolicyArn"];
    stack.aws.call("iam", "detach-role-policy", json!({"RoleName": chat.role, "PolicyArn": policy})).await;
    let (status, body) = user.send(Method::GET, "/v1/me", Value::Null).await;
    assert_eq!(status, 500);
    assert!(!body.to_string().contains("arn:"), "a user was shown the stack's insides: {body}");
    assert!(stack.aws.wiretap.calls().iter().any(|call| call.denied));
}
