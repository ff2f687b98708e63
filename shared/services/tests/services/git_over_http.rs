use std::{path::Path, process::Command};

use shopwright_services::git::{Head, Pushed, Remote};
use shopwright_standins::{Authority, GitServer};

use crate::repository::{Repository, info, script_at, ship, writing};

fn remote(url: &str, token: &str) -> Remote {
    Remote::parse(url, Some(token.into())).unwrap()
}

#[tokio::test]
async fn an_empty_repository_gets_its_commits_and_its_head_costs_one_request() {
    let repository = Repository::empty("trunk");
    let server = GitServer::start(repository.folder.path(), None).await;
    let remote = remote(&server.url("shop.git"), GitServer::TOKEN);
    assert_eq!(remote.head().await.unwrap(), Head { branch: "trunk".into(), commit: None });

    let mirror = repository.mirror_of(remote.clone()).await;
    let (first, pushed) = ship(&mirror, &writing(&[("a", "1")])).await;
    assert_eq!(pushed, Pushed::Done);
    let theirs = repository.owner().push(&[("b", "2")]);
    let ours = mirror.commit(Some(&first), &writing(&[("c", "3")]), &info()).await.unwrap();
    assert_eq!(mirror.push(&ours, "trunk", Some(&first)).await.unwrap(), Pushed::Moved);
    mirror.fetch().await.unwrap();
    assert_eq!(mirror.tree(&theirs).await.unwrap(), [("a", "1"), ("b", "2")].into());

    let before = server.faults.requests();
    assert_eq!(mirror.fetch().await.unwrap(), Head { branch: "trunk".into(), commit: Some(theirs) });
    assert_eq!(server.faults.requests() - before, 1);
}

#[tokio::test]
async fn each_failure_names_its_cause_and_never_the_token() {
    let repository = Repository::empty("main");
    let base = repository.owner().push(&[("a", "1")]);
    let server = GitServer::start(repository.folder.path(), None).await;
    let url = server.url("shop.git");

    let anonymous = Remote::parse(&url, None).unwrap().head().await.unwrap_err();
    assert!(anonymous.message.contains("needs a token"), "{anonymous}");
    let wrong = remote(&url, "wrong-token").head().await.unwrap_err();
    assert!(wrong.message.contains("expired or was revoked") && !wrong.to_string().contains("wrong-token"));
    let missing = remote(&server.url("other.git"), GitServer::TOKEN).head().await.unwrap_err();
    assert_eq!(missing.code, "repository_not_found");

    let reader = repository.mirror_of(remote(&url, GitServer::READ_ONLY_TOKEN)).await;
    let commit = reader.commit(Some(&base), &writing(&[("b", "2")]), &info()).await.unwrap();
    let denied = reader.push(&commit, "main", Some(&base)).await.unwrap_err();
    assert!(denied.hint.contains("write access"), "{denied}");

    repository.hook("pre-receive", &format!("echo 'GH013: not with {}' >&2; exit 1", GitServer::TOKEN));
    let writer = repository.mirror_of(remote(&url, GitServer::TOKEN)).await;
    let (_, pushed) = ship(&writer, &writing(&[("b", "2")])).await;
    assert_eq!(pushed, Pushed::Refused("pre-receive hook declined\nGH013: not with [token]".into()));
}

#[tokio::test]
async fn a_rename_is_followed_but_the_token_goes_to_no_other_server() {
    let repository = Repository::empty("main");
    repository.owner().push(&[("a", "1")]);
    let server = GitServer::start(repository.folder.path(), None).await;
    let other = GitServer::start(repository.folder.path(), None).await;
    server.redirect("renamed.git", &server.url("shop.git"));
    server.redirect("gone.git", &other.url("shop.git"));

    let mirror = repository.mirror_of(remote(&server.url("renamed.git"), GitServer::TOKEN)).await;
    assert_eq!(ship(&mirror, &writing(&[("b", "2")])).await.1, Pushed::Done);
    let moved = remote(&server.url("gone.git"), GitServer::TOKEN).head().await.unwrap_err();
    assert_eq!((moved.code.as_str(), other.faults.requests()), ("repository_moved", 0));
}

/// Trust and git's configuration come from the environment, so the test runs again in a process that has its own.
#[tokio::test]
async fn over_https_the_token_is_in_no_argument_or_file_and_the_users_configuration_is_ignored() {
    if let Ok(url) = std::env::var("REMOTE_UNDER_TEST") {
        let folder = std::env::var("MIRROR_UNDER_TEST").unwrap();
        let mirror =
            shopwright_services::git::Mirror::open(folder, remote(&url, GitServer::TOKEN)).await.unwrap();
        assert_eq!(ship(&mirror, &writing(&[("b", "2")])).await.1, Pushed::Done);
        return;
    }
    let repository = Repository::empty("main");
    repository.owner().push(&[("a", "1")]);
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let authority = Authority::create(home);
    let server = GitServer::start(repository.folder.path(), Some(&authority)).await;
    let untrusted = remote(&server.url("shop.git"), GitServer::TOKEN).head().await.unwrap_err();
    assert!(untrusted.message.contains("certificate"), "{untrusted}");

    let path = std::env::var("PATH").unwrap();
    script_at(
        &home.join("git"),
        &format!("echo \"$@\" >> {}/arguments\nPATH='{path}' exec git \"$@\"", home.display()),
    );
    std::fs::write(home.join(".gitconfig"), "this is not a configuration file").unwrap();
    let child = tokio::process::Command::new(std::env::current_exe().unwrap())
        .arg("over_https_the_token_is_in_no_argument")
        .envs([("REMOTE_UNDER_TEST", server.url("shop.git")), ("PATH", format!("{}:{path}", home.display()))])
        .envs([("MIRROR_UNDER_TEST", home.join("mirror")), ("SSL_CERT_FILE", authority.certificate())])
        .envs([("HOME", home), ("GIT_OBJECT_DIRECTORY", Path::new("/nowhere"))])
        .output()
        .await
        .unwrap();
    assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stdout));
    assert_eq!(repository.git(&["show", "HEAD:b"]), "2");

    let arguments = std::fs::read_to_string(home.join("arguments")).unwrap();
    let subcommands: Vec<_> = arguments.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(subcommands, ["fetch", "ls-tree", "fast-import", "merge-base", "push"]);
    let search =
        Command::new("grep").args(["-r", "-e", GitServer::TOKEN, "-e", "Authorization"]).arg(home).output();
    assert_eq!(search.unwrap().status.code(), Some(1));
}
