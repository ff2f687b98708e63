//! An item's attributes, and the conditions on them.

use std::{collections::HashMap, str::FromStr};

use aws_sdk_dynamodb::{primitives::Blob, types::AttributeValue};
use shopwright_protocol::{Context, Result};
use shopwright_storage::{Expect, FORMAT, Item, Key, Version, Write, unix_millis};

pub(super) type Record = HashMap<String, AttributeValue>;

pub(super) fn key(key: &Key) -> Record {
    let attributes = [("pk", &key.partition), ("sk", &key.sort)];
    attributes.into_iter().map(|(name, text)| (name.to_owned(), AttributeValue::S(text.clone()))).collect()
}

pub(super) fn from_write(write: &Write, value: &[u8]) -> Record {
    let mut record = key(&write.key);
    record.insert("write_id".into(), number(write.version().0));
    record.insert("format_version".into(), number(FORMAT));
    record.insert("payload".into(), AttributeValue::B(Blob::new(value)));
    if let Some(millis) = write.expires_at {
        record.insert("expires_at".into(), number(millis));
        // The table's time to live, in seconds. It only frees space, and may take days to.
        record.insert("purge_at".into(), number(millis / 1000 + 1));
    }
    record
}

pub(super) fn to_item(mut record: Record) -> Result<Item> {
    let parts = (version(&record), parse(&record, "format_version"), record.remove("payload"));
    let stored = match (record.remove("pk"), record.remove("sk"), parts) {
        (
            Some(AttributeValue::S(partition)),
            Some(AttributeValue::S(sort)),
            (Some(version), Some(format), Some(AttributeValue::B(value))),
        ) => Some(Item::stored(Key { partition, sort }, version, format, value.into_inner().into())),
        _ => None,
    };
    stored.context("the table holds an item that Shopwright did not write")?
}

pub(super) fn is_live(record: &Record) -> bool {
    parse::<i64>(record, "expires_at").is_none_or(|millis| millis > unix_millis())
}

pub(super) fn version(record: &Record) -> Option<Version> {
    parse(record, "write_id").map(Version)
}

/// An expectation as a condition expression and its values. Neither is there for `Expect::Anything`.
pub(super) fn condition(expected: Expect) -> (Option<String>, Option<Record>) {
    let mut values = Record::from([(":now".to_owned(), number(unix_millis()))]);
    let expression = match expected {
        Expect::Anything => return (None, None),
        Expect::Absent => "attribute_not_exists(pk) OR expires_at <= :now",
        Expect::Version(version) => {
            values.insert(":id".to_owned(), number(version.0));
            "write_id = :id AND (attribute_not_exists(expires_at) OR expires_at > :now)"
        }
    };
    (Some(expression.to_owned()), Some(values))
}

fn number(value: impl ToString) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

fn parse<T: FromStr>(record: &Record, name: &str) -> Option<T> {
    record.get(name)?.as_n().ok()?.parse().ok()
}
