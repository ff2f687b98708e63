//! Enums print and parse under the names that they have in JSON.

use std::{fmt, str::FromStr};

use serde::{
    Deserialize, Serialize,
    de::{IntoDeserializer, value},
};

use crate::{ChangeKind, CheckName, CheckStatus, Mode, Status, Stop, Tier};

macro_rules! named_as_in_json {
    ($($name:ty),+) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }

        impl FromStr for $name {
            type Err = value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::deserialize(name.into_deserializer())
            }
        }
    )+};
}

named_as_in_json!(Mode, Tier, Status, Stop, ChangeKind, CheckName, CheckStatus);
