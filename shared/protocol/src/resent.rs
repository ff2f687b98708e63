use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

/// A value that goes to the model again on every turn. Its clones share it, and its JSON once that is made.
#[derive(Clone, Debug)]
pub struct Resent<T>(Arc<(T, OnceLock<Box<RawValue>>)>);

impl<T: Serialize> Resent<T> {
    /// # Panics
    /// If `T` has no JSON form.
    pub fn json(&self) -> &RawValue {
        self.0.1.get_or_init(|| to_raw_value(&self.0.0).expect("what a model is sent has a JSON form"))
    }
}

impl<T> From<T> for Resent<T> {
    fn from(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }
}

impl From<&str> for Resent<String> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T> Deref for Resent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: PartialEq> PartialEq for Resent<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Serialize> Serialize for Resent<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Resent<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}
