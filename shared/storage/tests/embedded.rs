use std::{fs, os::unix::fs::PermissionsExt, time::Duration};

use futures::FutureExt;
use secrecy::ExposeSecret;
use shopwright_protocol::Result;
use shopwright_storage::{Expect, Key, Lane, Range, Storage, Write, conformance};
use tempfile::TempDir;

fn fresh() -> (TempDir, Storage) {
    let home = TempDir::new().unwrap();
    let storage = Storage::embedded(home.path()).unwrap();
    (home, storage)
}

#[tokio::test]
async fn the_ports_conform() -> Result<()> {
    let (_home, storage) = fresh();
    conformance::store(&*storage.store).await?;
    conformance::blobs(&*storage.blobs).await?;
    conformance::queue(&*storage.queue).await?;
    conformance::vault(&*storage.vault).await
}

#[tokio::test]
async fn reopening_keeps_everything_and_redelivers_only_what_was_in_flight() -> Result<()> {
    let (home, before) = fresh();
    let key = Key::new("project", "token");
    before.store.put(key.clone(), &before.vault.seal("project", &"secret".into()).await?).await?;
    before.queue.send(Lane::Jobs, "delayed".into(), Duration::from_secs(600)).await?;
    for body in ["finished", "in flight"] {
        before.queue.send(Lane::Jobs, body.into(), Duration::ZERO).await?;
    }
    before.queue.finish(&before.queue.receive(Lane::Jobs).await?).await?;
    before.queue.receive(Lane::Jobs).await?;
    // As after `kill -9`: the connection is never closed, and the log never checkpointed.
    std::mem::forget(before);

    let after = Storage::embedded(home.path())?;
    let sealed = after.store.read(&key).await?.unwrap();
    assert_eq!(after.vault.open("project", &sealed).await?.expose_secret(), "secret");
    after.queue.send(Lane::Jobs, "new".into(), Duration::ZERO).await?;
    for expected in [("in flight", 2), ("new", 1)] {
        let delivery = after.queue.receive(Lane::Jobs).await?;
        assert_eq!((delivery.body.as_str(), delivery.attempt), expected);
    }
    Ok(())
}

#[tokio::test]
async fn a_watch_sleeps_through_other_partitions_and_failed_commits() -> Result<()> {
    let (_home, Storage { store, .. }) = fresh();
    store.put(Key::new("run", "1"), &1).await?;
    let mut watch = store.watch("run");
    store.put(Key::new("other", "1"), &1).await?;
    store.commit(vec![Write::put(Key::new("run", "1"), &2).expect(Expect::Absent)]).await?;
    assert!(watch.changed().now_or_never().is_none());
    store.put(Key::new("run", "2"), &1).await?;
    assert!(watch.changed().now_or_never().is_some());
    Ok(())
}

#[tokio::test]
async fn a_newer_format_is_refused_by_name() -> Result<()> {
    let (home, Storage { store, .. }) = fresh();
    store.put(Key::new("run", "1"), &1).await?;
    let db = rusqlite::Connection::open(home.path().join("store.sqlite")).unwrap();
    db.execute_batch("UPDATE items SET format = 99; PRAGMA user_version = 99").unwrap();

    let errors = [
        store.get(&Key::new("run", "1")).await.unwrap_err(),
        store.range(Range::prefix("run", "")).await.unwrap_err(),
        Storage::embedded(home.path()).err().unwrap(),
    ];
    for error in errors {
        assert_eq!(error.code, "newer_format");
        assert!(error.message.contains("format 99"), "{error}");
    }
    Ok(())
}

#[tokio::test]
async fn only_the_owner_can_read_a_home() -> Result<()> {
    let (home, storage) = fresh();
    storage.blobs.put("a", "bytes".into()).await?;
    for entry in fs::read_dir(home.path()).unwrap().map(|entry| entry.unwrap()) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{:?}", entry.path());
    }
    Ok(())
}
