use std::fmt;

use bytes::Bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_protocol::{Context, Error, Result};

/// The format of the records that this release writes. Raise it when an older release would misread them.
pub const FORMAT: u32 = 1;

/// Under DynamoDB's 1,024, to leave room for the upper bound of a range.
const MAX_KEY_BYTES: usize = 1000;

/// Where an item lives. Items of one partition are ordered by the bytes of `sort`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub partition: String,
    pub sort: String,
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self { partition: partition.into(), sort: sort.into() }
    }

    /// Refuses a key that DynamoDB would refuse.
    pub fn check(&self) -> Result<()> {
        check_key_part(&self.partition, 1)?;
        check_key_part(&self.sort, 1)
    }
}

pub(crate) fn check_key_part(part: &str, min_bytes: usize) -> Result<()> {
    if (min_bytes..=MAX_KEY_BYTES).contains(&part.len()) {
        return Ok(());
    }
    Err(Error::invalid("bad_key", format!("A name or id must be 1 to {MAX_KEY_BYTES} bytes long.")))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.partition, self.sort)
    }
}

/// Names one write. The writer picks it at random, so it can recognise its own write after a lost reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub key: Key,
    pub version: Version,
    /// JSON.
    pub value: Bytes,
}

impl Item {
    /// An item as a store read it, unless a newer release wrote it.
    pub fn stored(key: Key, version: Version, format: u32, value: Bytes) -> Result<Self> {
        if format > FORMAT {
            return Err(newer_format(&format!("The record `{key}`"), format));
        }
        Ok(Self { key, version, value })
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.value).context(format_args!("decoding the record `{}`", self.key))
    }
}

pub(crate) fn newer_format(what: &str, format: u32) -> Error {
    Error::conflict(
        "newer_format",
        format!("{what} is in format {format}, and this release of Shopwright reads up to format {FORMAT}."),
    )
    .hint("Upgrade Shopwright. Nothing was changed.")
}
