use futures::future::join_all;
use serde_json::{Value, json};
use shopwright_tests::{Api, Cli, Rig};

use super::{invitation, invited, outcome, stored};

#[tokio::test]
async fn signing_up_takes_an_invitation_which_works_once() {
    let rig = Rig::start().await;
    let stranger = Api::new(&rig.url, "none");
    let sign_up = async |name: &str, invitation: &Value| {
        outcome(&stranger, "POST /v1/signup", json!({"name": name, "invitation": invitation})).await
    };
    assert_eq!(sign_up("ada", &Value::Null).await, "not_invited");
    assert_eq!(sign_up("ada", &json!("swi_guess")).await, "not_invited");

    invited(&rig, "ada").await;
    let invitation = invitation(&rig).await;
    for (name, code) in
        [(" ADA ", "name_taken"), ("owner", "name_taken"), ("a#b", "bad_user_name"), ("", "bad_user_name")]
    {
        assert_eq!(sign_up(name, &invitation).await, code, "{name:?}");
    }
    let names: Vec<_> = (0..8).map(|n| format!("racer{n}")).collect();
    let outcomes = join_all(names.iter().map(|name| sign_up(name, &invitation))).await;
    assert_eq!(outcomes.iter().filter(|code| *code == "ok").count(), 1, "{outcomes:?}");
    assert_eq!(rig.get("/v1/admin/users").await.as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn keys_are_stored_as_digests_and_can_be_revoked() {
    let rig = Rig::start().await;
    let (ada, bo, unused) = (invited(&rig, "ada").await, invited(&rig, "bo").await, invitation(&rig).await);
    let issued = ada.post("/v1/keys", json!({"label": "laptop"})).await;
    let laptop = Api::new(&rig.url, issued["key"].as_str().unwrap());
    assert_eq!(laptop.get("/v1/me").await["name"], "ada");
    for secret in [&ada.key, &laptop.key, unused.as_str().unwrap()] {
        assert!(!stored(&rig).concat().contains(&secret[4..]));
    }

    let revoke = format!("DELETE /v1/keys/{}", issued["id"].as_str().unwrap());
    assert_eq!(outcome(&bo, &revoke, Value::Null).await, "no_such_key");
    assert_eq!(outcome(&ada, &revoke, Value::Null).await, "ok");
    assert_eq!(outcome(&laptop, "GET /v1/me", Value::Null).await, "bad_key");
    assert_eq!(ada.get("/v1/keys").await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn an_operator_has_no_power_over_the_local_owner() {
    let rig = Rig::start().await;
    let operator = Api::new(&rig.url, &rig.process.app.operator_key(false).await.unwrap().unwrap());
    assert_eq!(rig.process.app.operator_key(false).await.unwrap(), None);
    assert_eq!(outcome(&operator, "POST /v1/admin/users/owner/key", Value::Null).await, "local_owner");
    assert_eq!(
        outcome(&operator, "PUT /v1/admin/users/owner", json!({"suspended": true})).await,
        "local_owner"
    );
    assert_eq!(
        outcome(&operator, "PUT /v1/admin/users/operator", json!({"suspended": true})).await,
        "cannot_suspend"
    );
}

#[tokio::test]
async fn the_command_line_does_all_of_it() {
    let rig = Rig::start().await;
    let as_user = |key: &str| {
        Cli::new(vec![
            ("SHOPWRIGHT_URL".into(), rig.url.clone()),
            ("SHOPWRIGHT_API_KEY".into(), key.trim().into()),
        ])
    };
    let printed = async |cli: &Cli, command: &str| {
        let (code, stdout, stderr) = cli.run(&command.split(' ').collect::<Vec<_>>()).await;
        if code == 0 { stdout } else { stderr }
    };
    let owner = as_user(&rig.key);
    let invitation = printed(&owner, "admin invite").await;
    let ada = as_user(&printed(&as_user(""), &format!("account signup Ada {invitation}")).await);
    assert_eq!(printed(&ada, "account").await, "ada\n");

    printed(&owner, "new mugs").await;
    assert_eq!(printed(&owner, "project share -p mugs ada").await, "owner\towner\nada\tcollaborator\n");
    assert_eq!(printed(&owner, "project transfer -p mugs ada").await, "ada\towner\nowner\tcollaborator\n");
    assert_eq!(printed(&ada, "project unshare -p mugs owner").await, "ada\towner\n");
    assert!(printed(&ada, "project delete -p mugs").await.contains("the only copy of its code"));
    assert_eq!(printed(&ada, "project delete -p mugs --confirm mugs").await, "Deleted mugs.\n");

    assert_eq!(printed(&owner, "admin suspend ada").await, "ada\tsuspended\n");
    assert!(printed(&ada, "account").await.contains("suspended"));
    printed(&owner, "admin reinstate ada").await;
    let ada_again = as_user(&printed(&owner, "admin reset-key ada").await);
    assert!(printed(&ada, "account").await.contains("revoked"));
    assert!(printed(&ada_again, "account keys").await.ends_with("\tfrom an operator\n"));
}
