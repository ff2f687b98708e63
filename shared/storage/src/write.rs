use std::{collections::HashSet, time::Duration};

use bytes::Bytes;
use serde::Serialize;
use shopwright_protocol::{Error, Result};

use crate::{Key, Version, unix_millis_in};

/// DynamoDB's 400 KB, less the key and the other attributes. Larger values belong in `Blobs`.
pub const MAX_VALUE_BYTES: usize = 395 * 1024;
pub const MAX_WRITES: usize = 100;
/// DynamoDB's 4 MB, less the keys and other attributes of a full commit.
const MAX_COMMIT_BYTES: usize = 3800 * 1024;

/// What must be at a key for a commit to go through. An expired item counts as absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Anything,
    Absent,
    Version(Version),
}

impl Expect {
    pub(crate) fn is_met_by(self, current: Option<Version>) -> bool {
        match self {
            Self::Anything => true,
            Self::Absent => current.is_none(),
            Self::Version(version) => current == Some(version),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Put(Bytes),
    Delete,
    /// Changes nothing: only its expectation counts.
    Check,
}

/// One part of a commit.
#[derive(Clone, Debug)]
pub struct Write {
    pub key: Key,
    pub action: Action,
    pub expected: Expect,
    /// In milliseconds since the Unix epoch.
    pub expires_at: Option<i64>,
    version: Version,
}

impl Write {
    /// # Panics
    /// If `value`'s type has no JSON form, such as a map whose keys are structs.
    pub fn put(key: Key, value: &(impl Serialize + ?Sized)) -> Self {
        let json = serde_json::to_vec(value).expect("stored types have a JSON form");
        Self::new(key, Action::Put(json.into()))
    }

    pub fn delete(key: Key) -> Self {
        Self::new(key, Action::Delete)
    }

    pub fn check(key: Key) -> Self {
        Self::new(key, Action::Check)
    }

    fn new(key: Key, action: Action) -> Self {
        Self { key, action, expected: Expect::Anything, expires_at: None, version: Version(rand::random()) }
    }

    pub fn expect(self, expected: Expect) -> Self {
        Self { expected, ..self }
    }

    pub fn expires_in(self, lifetime: Duration) -> Self {
        Self { expires_at: Some(unix_millis_in(lifetime)), ..self }
    }

    /// The version that the item has once this put is committed.
    pub fn version(&self) -> Version {
        self.version
    }
}

/// Refuses a commit that DynamoDB would refuse. Every `Store` calls this first.
pub fn check_writes(writes: &[Write]) -> Result<()> {
    if writes.len() > MAX_WRITES {
        let message = format!("A commit has {} writes, and the limit is {MAX_WRITES}.", writes.len());
        return Err(Error::invalid("too_many_writes", message));
    }
    let mut keys = HashSet::with_capacity(writes.len());
    let mut total = 0;
    for Write { key, action, .. } in writes {
        key.check()?;
        if !keys.insert(key) {
            return Err(Error::invalid("repeated_key", format!("A commit names `{key}` twice.")));
        }
        if let Action::Put(value) = action {
            check_size(value.len(), MAX_VALUE_BYTES, || format!("The record `{key}`"))?;
            total += value.len();
        }
    }
    check_size(total, MAX_COMMIT_BYTES, || "A commit".to_owned())
}

fn check_size(size: usize, limit: usize, what: impl FnOnce() -> String) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::too_large(
        "record_too_large",
        format!("{} is {size} bytes, and the limit is {limit}.", what()),
    ))
}
