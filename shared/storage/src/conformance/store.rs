use std::{collections::BTreeMap, time::Duration};

use futures::future::try_join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use shopwright_protocol::Result;

use super::{assert_refused, eventually, unique};
use crate::{Expect, Key, MAX_VALUE_BYTES, MAX_WRITES, Range, Store, Version, Write};

pub async fn store(store: &dyn Store) -> Result<()> {
    a_commit_is_all_or_nothing(store).await?;
    a_repeated_commit_recognises_itself(store).await?;
    an_expired_item_is_absent(store).await?;
    racing_writers_lose_no_update(store).await?;
    the_largest_items_page_and_delete(store).await?;
    limits_are_refused_by_name(store).await?;
    a_watch_misses_no_write(store).await?;
    random_use_agrees_with_a_sorted_map(store).await
}

fn keys<const N: usize>(sorts: [&str; N]) -> [Key; N] {
    let partition = unique("partition");
    sorts.map(|sort| Key::new(&partition, sort))
}

async fn a_commit_is_all_or_nothing(store: &dyn Store) -> Result<()> {
    let [lease, entry] = keys(["lease", "entry"]);
    let take = Write::put(lease.clone(), "mine").expect(Expect::Absent);
    let held = Expect::Version(take.version());
    assert!(store.commit(vec![take]).await?);
    assert_eq!(store.read_versioned(&lease).await?, (Some("mine".to_owned()), held));

    for stale in [Expect::Absent, Expect::Version(Version(7))] {
        let guard = Write::check(lease.clone()).expect(stale);
        assert!(!store.commit(vec![guard.clone()]).await?);
        assert!(!store.commit(vec![Write::put(entry.clone(), &1), guard]).await?);
        assert!(!store.commit(vec![Write::delete(lease.clone()).expect(stale)]).await?);
        assert_eq!(store.get(&entry).await?, None);
    }
    let guard = Write::check(lease.clone()).expect(held);
    assert!(store.commit(vec![Write::put(entry.clone(), &1), guard]).await?);
    assert!(store.commit(vec![Write::delete(lease.clone()).expect(held)]).await?);
    assert_eq!((store.read::<String>(&lease).await?, store.read(&entry).await?), (None, Some(1)));
    assert!(store.commit(vec![]).await?);
    assert!(store.commit(vec![Write::check(lease)]).await?);
    Ok(())
}

async fn a_repeated_commit_recognises_itself(store: &dyn Store) -> Result<()> {
    let [alone, first, second] = keys(["alone", "first", "second"]);
    let create = |key: &Key| Write::put(key.clone(), &1).expect(Expect::Absent);
    for writes in [vec![create(&alone)], vec![create(&first), create(&second)]] {
        assert!(store.commit(writes.clone()).await?);
        assert!(store.commit(writes).await?);
    }
    assert!(!store.commit(vec![create(&alone)]).await?);
    Ok(())
}

async fn an_expired_item_is_absent(store: &dyn Store) -> Result<()> {
    let [gone, kept] = keys(["a", "b"]);
    let expired = Write::put(gone.clone(), "old").expires_in(Duration::ZERO);
    let old_version = Expect::Version(expired.version());
    store.commit(vec![expired, Write::put(kept, "kept").expires_in(Duration::from_secs(3600))]).await?;

    assert_eq!(store.get(&gone).await?, None);
    assert_eq!(store.list::<String>(Range::prefix(&gone.partition, "").limit(1)).await?, ["kept"]);
    assert!(!store.commit(vec![Write::put(gone.clone(), "new").expect(old_version)]).await?);
    assert!(store.commit(vec![Write::put(gone.clone(), "new").expect(Expect::Absent)]).await?);
    assert_eq!(store.read(&gone).await?, Some("new".to_owned()));
    Ok(())
}

async fn racing_writers_lose_no_update(store: &dyn Store) -> Result<()> {
    let [counter] = keys(["counter"]);
    let add_one = |count: Option<u32>| Ok(count.unwrap_or(0) + 1);
    let mut seen = try_join_all((0..16).map(|_| store.update(&counter, add_one))).await?;
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(1..=16));
    Ok(())
}

/// Five of the largest items are two of DynamoDB's pages.
async fn the_largest_items_page_and_delete(store: &dyn Store) -> Result<()> {
    let keys = keys(["1", "2", "3", "4", "5"]);
    let largest = "x".repeat(MAX_VALUE_BYTES - r#""""#.len());
    store.commit(keys.iter().map(|key| Write::put(key.clone(), &largest)).collect()).await?;
    let everything = Range::prefix(&keys[0].partition, "");
    assert!(store.list::<String>(everything.clone()).await? == vec![largest; 5]);

    let small = (0..MAX_WRITES).map(|n| Write::put(Key::new(&keys[0].partition, format!("small{n}")), &n));
    store.commit(small.collect()).await?;
    store.delete_partition(&keys[0].partition).await?;
    assert_eq!(store.range(everything).await?, []);
    Ok(())
}

async fn limits_are_refused_by_name(store: &dyn Store) -> Result<()> {
    let [key] = keys(["key"]);
    let numbered = |count: usize, size: usize| {
        (0..count).map(|n| Write::put(Key::new(&key.partition, n.to_string()), &"x".repeat(size))).collect()
    };
    assert_refused(store.commit(numbered(1, MAX_VALUE_BYTES)).await, "record_too_large");
    assert_refused(store.commit(numbered(11, 390_000)).await, "record_too_large");
    assert_refused(store.commit(numbered(MAX_WRITES + 1, 1)).await, "too_many_writes");
    let twice = vec![Write::check(key.clone()), Write::put(key.clone(), &1)];
    assert_refused(store.commit(twice).await, "repeated_key");
    assert_refused(store.get(&Key::new("partition", "")).await, "bad_key");
    assert_refused(store.range(Range::prefix("x".repeat(3000), "")).await, "bad_key");
    assert_eq!(store.range(Range::prefix(key.partition, "")).await?, []);
    Ok(())
}

async fn a_watch_misses_no_write(store: &dyn Store) -> Result<()> {
    let [key] = keys(["key"]);
    let mut watch = store.watch(&key.partition);
    for value in 0..2 {
        store.put(key.clone(), &value).await?;
        eventually("a wake-up", watch.changed()).await;
    }
    Ok(())
}

async fn random_use_agrees_with_a_sorted_map(store: &dyn Store) -> Result<()> {
    let mut random = StdRng::seed_from_u64(1);
    let word = |random: &mut StdRng, shortest: usize| -> String {
        let length = random.random_range(shortest..=2);
        (0..length).map(|_| ['#', 'a', 'Z', 'é', '店'][random.random_range(0..5)]).collect()
    };
    let partition = unique("partition");
    let mut model = BTreeMap::new();
    for step in 0..120 {
        let key = Key::new(&partition, word(&mut random, 1));
        if random.random_ratio(1, 4) {
            model.remove(&key.sort);
            store.delete(key).await?;
        } else {
            model.insert(key.sort.clone(), step);
            store.put(key, &step).await?;
        }

        let mut range = Range::prefix(&partition, word(&mut random, 0)).limit(random.random_range(0..8));
        range.reversed = random.random();
        range.after = random.random::<bool>().then(|| word(&mut random, 0));
        let is_past =
            |sort: &String, after: &String| if range.reversed { sort < after } else { sort > after };
        let mut expected: Vec<i32> = (model.iter())
            .filter(|(sort, _)| sort.starts_with(&range.prefix))
            .filter(|(sort, _)| range.after.as_ref().is_none_or(|after| is_past(sort, after)))
            .map(|(_, value)| *value)
            .collect();
        if range.reversed {
            expected.reverse();
        }
        expected.truncate(range.limit);
        assert_eq!(store.list::<i32>(range.clone()).await?, expected, "{range:?}");
    }
    Ok(())
}
