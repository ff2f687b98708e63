use std::{
    fs,
    time::{Duration, SystemTime},
};

use shopwright_protocol::{FileChanges, FileKind};
use shopwright_services::git::{CommitInfo, Head, Limits, Mirror, Pushed, Replay, init_bare};
use shopwright_standins::git;

use crate::repository::{Repository, info, local, script_at, ship, writing};

#[tokio::test]
async fn the_first_commit_lands_on_the_default_branch_whatever_its_name() {
    let repository = Repository::empty("boutique/été");
    let remote = local(&repository.bare);
    assert_eq!(remote.head().await.unwrap(), Head { branch: "boutique/été".into(), commit: None });

    let files = [("app/(site)/[slug]/page.tsx", "page"), ("\"quoted\" näme ", "")];
    let (commit, pushed) = ship(&repository.mirror().await, &writing(&files)).await;
    assert_eq!(pushed, Pushed::Done);
    assert_eq!(repository.git(&["rev-parse", "HEAD"]), commit);
    repository.git(&["fsck", "--strict"]);
    assert_eq!(repository.mirror().await.tree(&commit).await.unwrap(), files.into());

    repository.git(&["pack-refs", "--all"]);
    assert_eq!(remote.head().await.unwrap().commit, Some(commit));
}

#[tokio::test]
async fn a_lock_is_waited_for_and_removed_only_if_its_git_is_dead() {
    let repository = Repository::empty("main");
    let mirror = repository.mirror().await;
    let locks = ["refs/heads/main.lock", "HEAD.lock"].map(|lock| repository.bare.join(lock));
    for lock in &locks {
        let long_ago = SystemTime::now() - Duration::from_secs(60);
        fs::File::create(lock).unwrap().set_modified(long_ago).unwrap();
    }
    assert_eq!(ship(&mirror, &writing(&[("a", "1")])).await.1, Pushed::Done);

    fs::File::create(&locks[0]).unwrap();
    let living_git = async {
        tokio::time::sleep(Duration::from_millis(500)).await;
        fs::remove_file(&locks[0]).expect("the lock was taken from its holder");
    };
    let change = writing(&[("a", "2")]);
    assert_eq!(tokio::join!(ship(&mirror, &change), living_git).0.1, Pushed::Done);
}

#[tokio::test]
async fn other_mirrors_go_only_when_the_disk_is_short() {
    let (repository, mirrors) = (Repository::empty("main"), tempfile::tempdir().unwrap());
    let open = async |name| Mirror::open(mirrors.path().join(name), local(&repository.bare)).await.unwrap();
    open("other").await;
    for (history_bytes, left) in [(1, 2), (u64::MAX / 2, 1)] {
        open("ours")
            .await
            .with_limits(Limits { history_bytes, ..Limits::default() })
            .make_room()
            .await
            .unwrap();
        assert_eq!(fs::read_dir(&mirrors).unwrap().count(), left);
    }
    assert!(mirrors.path().join("ours").exists());
}

#[tokio::test]
async fn a_head_that_names_a_missing_branch_does_not_make_the_repository_empty() {
    let repository = Repository::empty("master");
    let owner = repository.owner();
    owner.git(&["switch", "--quiet", "--create", "trunk"]);
    let commit = owner.push(&[("a", "1")]);
    let remote = local(&repository.bare);
    assert_eq!(remote.head().await.unwrap(), Head { branch: "trunk".into(), commit: Some(commit) });

    owner.git(&["push", "--quiet", "origin", "HEAD:other"]);
    assert_eq!(remote.head().await.unwrap_err().code, "no_default_branch");
}

#[tokio::test]
async fn what_a_commit_does_not_name_survives_it() {
    let repository = Repository::empty("main");
    let owner = repository.owner();
    let binary: Vec<u8> = (0..=255).cycle().take(200_000).collect();
    owner.write("logo.png", &binary);
    script_at(&owner.path().join("run.sh"), "true");
    std::os::unix::fs::symlink("../elsewhere", owner.path().join("link")).unwrap();
    fs::create_dir(owner.path().join("vendor")).unwrap();
    owner.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},vendor", "1".repeat(40))]);
    let base = owner.push(&[
        (".gitattributes", "*.txt text=auto export-ignore\n"),
        (".env", "A=1\r\n"),
        ("old/a", ""),
    ]);

    let mirror = repository.mirror().await;
    let tree = mirror.tree(&base).await.unwrap();
    assert_eq!(*tree.get("logo.png").unwrap().content, binary);
    let kinds = ["run.sh", "link", "vendor"].map(|path| tree.get(path).unwrap().kind);
    assert_eq!(kinds, [FileKind::Executable, FileKind::Symlink, FileKind::Submodule]);

    let mut changes = writing(&[("run.sh", "false"), ("notes.txt", "a\r\nb"), ("old", "now a file")]);
    changes.insert("old/a".into(), None);
    let (commit, _) = ship(&mirror, &changes).await;
    assert_eq!(mirror.tree(&commit).await.unwrap(), tree.with(&changes));
    let differences = repository.git(&["diff-tree", "-r", "--name-status", &base, &commit]);
    assert_eq!(differences, "A\tnotes.txt\nA\told\nD\told/a\nM\trun.sh");

    for path in ["link/inside", "vendor/inside", ".git/config", "../outside", "a//b"] {
        let refused = mirror.commit(Some(&commit), &writing(&[(path, "")]), &info()).await;
        assert_eq!(refused.unwrap_err().code, "bad_path", "{path}");
    }
}

#[tokio::test]
async fn the_same_input_gives_the_same_commit_and_text_stays_text() {
    let repository = Repository::empty("main");
    let base = repository.owner().push(&[("a", "1")]);
    let message = "Subject\n\nD a\ndone".to_owned();
    let info = CommitInfo { message: message.clone(), author_name: "A <b>\nD a".into(), ..info() };
    let (first, second) = (repository.mirror().await, repository.mirror().await);
    let changes = writing(&[("b", "done\n")]);
    let commit = first.commit(Some(&base), &changes, &info).await.unwrap();
    assert_eq!(second.commit(Some(&base), &changes, &info).await.unwrap(), commit);
    assert_eq!(first.tree(&commit).await.unwrap(), [("a", "1"), ("b", "done\n")].into());

    let log = first.log(&commit, 10).await.unwrap();
    assert_eq!((&log[0].message, &log[0].parent, log[0].unix_time), (&message, &Some(base), info.unix_time));
    assert_eq!((log.len(), log[1].author_name.as_str(), &log[1].parent), (2, "Owner", &None));
    let diff = first.diff(None, &commit).await.unwrap();
    assert_eq!(diff.iter().map(|(path, _)| path).collect::<Vec<_>>(), ["a", "b"]);
    assert!(diff[1].1.ends_with("+done\n"), "{diff:?}");
}

#[tokio::test]
async fn a_push_lands_only_on_the_exact_head() {
    let repository = Repository::empty("main");
    let owner = repository.owner();
    let base = owner.push(&[("page", "title\n\nbody\n\nfooter\n")]);
    let mirror = repository.mirror().await;
    let ours = mirror
        .commit(Some(&base), &writing(&[("page", "TITLE\n\nbody\n\nfooter\n")]), &info())
        .await
        .unwrap();

    let theirs = owner.push(&[("page", "title\n\nbody\n\nFOOTER\n")]);
    assert_eq!(mirror.push(&ours, "main", Some(&base)).await.unwrap(), Pushed::Moved);
    assert_eq!(mirror.push(&ours, "main", None).await.unwrap(), Pushed::Moved);
    assert!(mirror.push(&ours, "main", Some(&theirs)).await.is_err(), "that would drop the owner's commit");
    assert_eq!(repository.git(&["rev-parse", "HEAD"]), theirs);

    let replayed = writing(&[("page", "TITLE\n\nbody\n\nFOOTER\n")]);
    assert_eq!(
        mirror.replay(Some(&base), &ours, Some(&theirs)).await.unwrap(),
        Replay::Clean(replayed.clone())
    );
    let (commit, pushed) = ship(&mirror, &replayed).await;
    assert_eq!(pushed, Pushed::Done);
    assert_eq!(mirror.push(&commit, "main", Some(&theirs)).await.unwrap(), Pushed::Done, "a lost reply");

    let fresh = repository.mirror().await;
    assert!(fresh.contains(&commit, &theirs).await.unwrap());
    assert!(!fresh.contains(&commit, &ours).await.unwrap());
}

#[tokio::test]
async fn commits_that_the_owner_dropped_do_not_come_back() {
    let repository = Repository::empty("main");
    let owner = repository.owner();
    let kept = owner.push(&[("kept", "1")]);
    let dropped = owner.push(&[("dropped", "2")]);
    let mirror = repository.mirror().await;
    let changes = writing(&[("ours", "3")]);
    let ours = mirror.commit(Some(&dropped), &changes, &info()).await.unwrap();

    owner.rewind_to(&kept);
    // To plain git this would be a fast-forward.
    assert_eq!(mirror.push(&ours, "main", Some(&dropped)).await.unwrap(), Pushed::Moved);
    assert_eq!(mirror.fetch().await.unwrap().commit.as_ref(), Some(&kept));
    assert_eq!(mirror.replay(Some(&dropped), &ours, Some(&kept)).await.unwrap(), Replay::Clean(changes));
}

#[tokio::test]
async fn of_racing_pushes_exactly_one_wins() {
    let repository = Repository::empty("main");
    let base = repository.owner().push(&[("a", "0")]);
    let mirror = repository.mirror().await;
    let race = ["1", "2", "3", "4"].map(async |text| {
        mirror.fetch().await.unwrap();
        let commit = mirror.commit(Some(&base), &writing(&[("a", text)]), &info()).await.unwrap();
        mirror.push(&commit, "main", Some(&base)).await
    });
    let outcomes = futures::future::join_all(race).await;
    assert_eq!(outcomes.iter().filter(|outcome| **outcome == Ok(Pushed::Done)).count(), 1, "{outcomes:?}");
    assert!(!outcomes.iter().any(|outcome| matches!(outcome, Ok(Pushed::Refused(_)))), "{outcomes:?}");
}

#[tokio::test]
async fn a_protected_branch_is_not_a_race_and_a_race_is_not_protection() {
    let repository = Repository::empty("main");
    let owner = repository.owner();
    let base = owner.push(&[("a", "1")]);
    repository.hook("update", "[ $1 != refs/heads/main ] || { echo 'GH006: Protected branch' >&2; exit 1; }");
    let mirror = repository.mirror().await;
    let (commit, pushed) = ship(&mirror, &writing(&[("b", "2")])).await;
    assert_eq!(
        pushed,
        Pushed::Refused(
            "hook declined\nGH006: Protected branch\nerror: hook declined to update refs/heads/main".into()
        )
    );
    assert_eq!(mirror.push(&commit, "shopwright/draft", None).await.unwrap(), Pushed::Done);

    // The branch moves after the server has advertised it.
    let late = repository.git(&["commit-tree", "-p", &base, "-m", "Late", &format!("{base}^{{tree}}")]);
    repository.hook("update", &format!("git update-ref refs/heads/main {late}"));
    assert_eq!(mirror.push(&commit, "main", Some(&base)).await.unwrap(), Pushed::Moved);
}

#[tokio::test]
async fn a_checked_out_repository_moves_with_its_files_or_not_at_all() {
    let repository = Repository::empty("main");
    let owner = repository.owner();
    let mirror = repository.mirror_of(local(owner.path())).await;
    let read = || fs::read_to_string(owner.path().join("app/page")).unwrap();
    for text in ["first", "second"] {
        assert_eq!(ship(&mirror, &writing(&[("app/page", text)])).await.1, Pushed::Done);
        assert_eq!((read().as_str(), owner.git(&["status", "--short"]).as_str()), (text, ""));
    }

    owner.write("app/page", "unsaved work");
    let (_, pushed) = ship(&mirror, &writing(&[("app/page", "third")])).await;
    assert_eq!(pushed, Pushed::Refused("Working directory has unstaged changes".into()));
    assert_eq!(read(), "unsaved work");

    let linked = repository.folder.path().join("linked");
    owner.git(&["worktree", "add", "--quiet", "-b", "linked", linked.to_str().unwrap()]);
    assert_eq!(local(&linked).head().await.unwrap().branch, "linked");
    assert_eq!(local(&owner.path().join("app")).head().await.unwrap_err().code, "repository_not_found");
    owner.git(&["switch", "--quiet", "--detach"]);
    assert_eq!(local(owner.path()).head().await.unwrap_err().code, "no_default_branch");
}

#[tokio::test]
async fn limits_name_what_is_too_large() {
    let repository = Repository::empty("main");
    let commit = repository.owner().push(&[("small", "1"), ("video.mp4", &"x".repeat(5000))]);
    let limited =
        async |limits| repository.mirror().await.with_limits(limits).tree(&commit).await.unwrap_err();
    assert!(limited(Limits { tree_bytes: 4000, ..Limits::default() }).await.message.contains("video.mp4"));
    assert!(limited(Limits { files: 1, ..Limits::default() }).await.message.contains("more than 1 files"));
    assert!(limited(Limits { history_bytes: 10, ..Limits::default() }).await.message.contains("history"));
}

#[tokio::test]
async fn a_copy_has_all_history_and_overwrites_nothing() {
    let repository = Repository::empty("trunk");
    let owner = repository.owner();
    owner.push(&[("a", "1")]);
    owner.git(&["tag", "--message", "First", "v1"]);
    owner.git(&["push", "--quiet", "origin", "v1", "HEAD:refs/heads/idea"]);
    let commit = owner.push(&[("a", "2")]);
    let mirror = repository.mirror().await;

    let target = repository.folder.path().join("copy.git");
    init_bare(&target).await.unwrap();
    for _ in 0..2 {
        let head = mirror.copy_to(&local(&target)).await.unwrap();
        assert_eq!(head, Head { branch: "trunk".into(), commit: Some(commit.clone()) });
    }
    assert_eq!(git(&target, &["show-ref", "--head"]), repository.git(&["show-ref", "--head"]));

    let taken = Repository::empty("main");
    let readme = taken.owner().push(&[("README.md", "")]);
    assert_eq!(mirror.copy_to(&local(&taken.bare)).await.unwrap_err().code, "repository_not_empty");
    assert_eq!(taken.git(&["show-ref", "--hash"]), readme);
}

#[tokio::test]
async fn only_full_ids_reach_git() {
    let repository = Repository::empty("main");
    let mirror = repository.mirror().await;
    assert_eq!(mirror.tree("--help").await.unwrap_err().code, "bad_commit");
    let missing = mirror.commit(Some(&"a".repeat(40)), &FileChanges::new(), &info()).await;
    assert_eq!(missing.unwrap_err().code, "commit_not_found");
}
