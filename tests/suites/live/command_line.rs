use std::{path::Path, process::Stdio};

use shopwright_standins::{Owner, netlify::Netlify};
use shopwright_tests::{Cli, SMALL_PROJECT};
use tokio::io::AsyncWriteExt;

use crate::{UNHURRIED, column};

#[tokio::test]
async fn a_project_is_connected_previewed_and_inspected_with_no_server() {
    let netlify = Netlify::start().await;
    let api = netlify.api_url();
    let own = [
        ("SHOPWRIGHT_NETLIFY_API", api.as_str()),
        ("NETLIFY_AUTH_TOKEN", Netlify::TOKEN),
        ("SHOPWRIGHT_PROJECT", "shop"),
    ];
    let cli =
        Cli::new(UNHURRIED.into_iter().chain(own).map(|(name, value)| (name.into(), value.into())).collect());
    let faulty = cli.home().join("spec.json");
    std::fs::write(&faulty, r#"{"type": "spaceport"}"#).unwrap();
    assert_eq!(cli.run(&["new", "shop", "--spec", faulty.to_str().unwrap()]).await.0, 1);
    let project = cli.json(0, &["new", "shop"]).await;
    let commit = Owner::clone_of(Path::new(project["repo"].as_str().unwrap())).push(&SMALL_PROJECT);

    assert_eq!(cli.json(1, &["domain", "shop.example.com"]).await["error"]["code"], "netlify_disconnected");
    assert_eq!(cli.json(0, &["connect", "netlify"]).await["netlify_url"], netlify.site_url());

    assert_eq!(cli.run(&["secrets", "set", "MAP_TOKEN"]).await.0, 2);
    let mut setting = cli
        .command(&["secrets", "set", "MAP_TOKEN", "--previews", "-p", "shop"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    setting.stdin.take().unwrap().write_all("\u{feff}harmless\r\n".as_bytes()).await.unwrap();
    assert!(setting.wait().await.unwrap().success());
    assert_eq!(cli.run(&["secrets"]).await.1, "MAP_TOKEN (previews too)\n");

    let (code, address, progress) = cli.run(&["preview"]).await;
    assert!(code == 0 && progress.contains(&commit[..7]), "{progress}");
    assert_eq!(netlify.account().deploys[0].variables["MAP_TOKEN"], "harmless");
    assert_eq!(netlify.account().published, None);
    let status = cli.run(&["status"]).await.1;
    assert!(status.contains(&format!("preview      {} ({})", address.trim_end(), &commit[..7])), "{status}");

    assert_eq!(column(&cli.json(0, &["versions"]).await, "commit"), [&commit]);
    assert!(cli.run(&["versions", &commit]).await.1.contains("+A shop."));
    assert_eq!(cli.json(1, &["undo"]).await["error"]["code"], "nothing_to_undo");
    assert_eq!(cli.json(1, &["automations", "pause", "none"]).await["error"]["code"], "no_such_automation");
}
