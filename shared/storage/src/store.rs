use async_trait::async_trait;
use serde::{Serialize, de::DeserializeOwned};
use shopwright_protocol::Result;

use crate::{Expect, Item, Key, Range, Watch, Write};

/// A sorted key-value table with conditional transactions. Reads see every commit that has returned,
/// and never an expired item.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &Key) -> Result<Option<Item>>;

    /// A range is not a snapshot: on AWS it may show only part of a commit that has not yet returned.
    async fn range(&self, range: Range) -> Result<Vec<Item>>;

    /// Applies every write or none. `false` means that an expectation failed.
    ///
    /// After an error the commit may or may not have gone through. Committing clones of the same writes
    /// settles it: a conditional put that finds its own version makes the answer `true`.
    async fn commit(&self, writes: Vec<Write>) -> Result<bool>;

    /// Make the watch first and read second, so that no write falls between the two.
    fn watch(&self, partition: &str) -> Watch;
}

impl dyn Store + '_ {
    pub async fn read<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        self.get(key).await?.map(|item| item.decode()).transpose()
    }

    /// The value, and the expectation that holds for as long as nobody else writes to its key.
    pub async fn read_versioned<T: DeserializeOwned>(&self, key: &Key) -> Result<(Option<T>, Expect)> {
        Ok(match self.get(key).await? {
            Some(item) => (Some(item.decode()?), Expect::Version(item.version)),
            None => (None, Expect::Absent),
        })
    }

    pub async fn list<T: DeserializeOwned>(&self, range: Range) -> Result<Vec<T>> {
        self.range(range).await?.iter().map(Item::decode).collect()
    }

    pub async fn put<T: Serialize + ?Sized>(&self, key: Key, value: &T) -> Result<()> {
        self.commit(vec![Write::put(key, value)]).await.map(drop)
    }

    pub async fn delete(&self, key: Key) -> Result<()> {
        self.commit(vec![Write::delete(key)]).await.map(drop)
    }

    /// Replaces a value with what `change` makes of it, starting over if another writer got there first.
    pub async fn update<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        mut change: impl FnMut(Option<T>) -> Result<T>,
    ) -> Result<T> {
        loop {
            let (current, unchanged) = self.read_versioned(key).await?;
            let next = change(current)?;
            if self.commit(vec![Write::put(key.clone(), &next).expect(unchanged)]).await? {
                return Ok(next);
            }
        }
    }

    /// Not atomic: if it is interrupted, call it again.
    pub async fn delete_partition(&self, partition: &str) -> Result<()> {
        // DynamoDB counts deleted items towards a transaction's 4 MB, which ten of the largest just fit.
        const PER_COMMIT: usize = 10;
        loop {
            let items = self.range(Range::prefix(partition, "").limit(10 * PER_COMMIT)).await?;
            if items.is_empty() {
                return Ok(());
            }
            for batch in items.chunks(PER_COMMIT) {
                self.commit(batch.iter().map(|item| Write::delete(item.key.clone())).collect()).await?;
            }
        }
    }
}
